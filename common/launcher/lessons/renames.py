"""What the lessons' headers have changed since the first release, by exercise. migration.py applies it."""

# A file that includes one of these headers is an old one. Each has the header that now holds its code.
HEADERS = {
    **{name: {"leap.cuh": "temporal_blocking.cuh"} for name in ("drum", "fdtd", "fluid")},
    "sgemm": {
        **dict.fromkeys(["window.cuh", "layouts.cuh", "sums.cuh"], "tile.cuh"),
        **dict.fromkeys(["packing.cuh", "copies.cuh", "read_ahead.cuh"], "packed.cuh"),
        "deal.hpp": "stream_k.cuh",
    },
    "tensor_matmul": {
        "architecture.cuh": "ladder/tensor/architecture.cuh",
        **dict.fromkeys(["swizzled.cuh", "pipelined.cuh"], "mma.cuh"),
        **dict.fromkeys(
            ["warpgroups.cuh", "specialised.cuh", "persistent.cuh", "clusters.cuh"], "hopper.cuh"
        ),
    },
}

NAMES = {
    "day17_bfs": {"leap": "fused_levels", "try_leap": "try_running_ahead"},
    "drum": {"leap": "take_fused_steps"},
    "fdtd": {"leap": "take_fused_steps", "steps_in_leap": "steps_per_launch"},
    "fluid": {"leap": "take_fused_steps"},
    "sgemm": {
        "side": "block_tile",
        "depth": "tile_k",
        "Slab": "KTile",
        "Slabs": "KTiles",
        "PackedSlabs": "PackedKTiles",
        "PaddedSlabs": "PaddedKTiles",
        "slabs": "k_tiles",
        "spare_slabs": "spare_k_tiles",
        "Share": "Staging",
        "Deal": "StreamKSchedule",
        "share": "k_tiles_each",
        "sharers": "stream_k_blocks",
        "multiply_dealt": "multiply_stream_k",
        "Piece": "PartialSums",
        "pieces": "partials",
        "add_pieces": "add_partials",
    },
    "tensor_matmul": {"side": "block_tile", "PaddedSlab": "PaddedTile", "by_engine": "by_tma"},
}

# Functions whose parameters have changed: patterns with their replacements, to be made in this order.
CALLS = {
    "day05_blur": {
        r"\b(launch_two_passes<\w+>|launch_fused\b)(?!\s*\()": r"[](Blur& b, unsigned n) { \1(b, n); }",
        r"\b(launch_two_passes<\w+>)\((\w+),": r"\1(\2.pictures, \2.column_sums,",
        r"\blaunch_fused\((\w+),": r"launch_fused(\1.pictures,",
    },
}
