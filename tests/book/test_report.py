"""The page that `explain --html` writes, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

MARKUP = "</script><img src=x onerror=alert(1)><!-- slot: data -->"
FILE_NAME = "<img src=x onerror=alert(2)>.cu"
PROGRAM = f"""\
// {MARKUP}
__constant__ float taps[4];
__global__ void patterns(const float* in, float* out, int* bins, int rounds) {{
  __shared__ float words[1024];
  const int t = threadIdx.x;
  for (int i = t; i < 1024; i += 32) words[i] = 0;
  __syncthreads();
  float sum = in[32 * t];
  for (int round = 0; round < rounds; ++round) sum += words[t << round];
  if (t % 4 == 0) atomicAdd(&bins[t / 16], 1);
  out[t] = sum * taps[t % 4];
}}
__global__ void racy(float* out) {{
  __shared__ float tile[64];
  tile[threadIdx.x] = threadIdx.x;  // {MARKUP}
  out[threadIdx.x] = tile[63 - threadIdx.x];
}}
int main() {{
  float *in, *out;
  int* bins;
  cudaMalloc(&in, 4096), cudaMalloc(&out, 256), cudaMalloc(&bins, 8);
  cudaMemset(in, 0, 4096), cudaMemset(bins, 0, 8);
  patterns<<<1, 32>>>(in, out, bins, 6);
  racy<<<1, 64>>>(out);
  cudaDeviceSynchronize();
}}
"""
STRIDED_LOAD, BANKS_LOOP, ATOMIC, CONSTANT = 8, 9, 10, 11


@pytest.fixture(scope="module")
def written(ladder, home):
    (home / FILE_NAME).write_text(PROGRAM)
    result = ladder("explain", FILE_NAME, "--html", "program.html", "--json", "program.json")
    assert result.returncode == 1, result.stderr
    return result


@pytest.fixture
def report(written, page, home):
    page.goto((home / "program.html").as_uri())
    return page


@pytest.fixture(scope="module")
def day10(ladder, home):
    result = ladder("explain", "day10", "--html", "day10.html")
    assert result.returncode == 0, result.stderr
    return (home / "day10.html").as_uri()


def click_line(page, line):
    page.locator(f"#line-0-{line} .number").click()


def choose(page, name):
    page.locator("#detail").get_by_role("button", name=name, exact=True).click()


def test_a_click_shows_lanes_on_sectors(report):
    click_line(report, STRIDED_LOAD)
    expect(report.locator("#sentence")).to_contain_text("32 sectors of 32 bytes, and uses 128 of the 1,024")
    expect(report.locator("#picture .sector")).to_have_count(32)
    report.locator('#picture .lane[data-lanes="5"]').hover()
    expect(report.locator("#lane")).to_have_text("Lane 5 uses bytes 640 to 643 of in, in sector 20.")


def test_stepping_follows_a_loop(report):
    click_line(report, BANKS_LOOP)
    for wavefronts in (32, 16, 8, 4, 2, 1):
        expect(report.locator("#sentence")).to_contain_text(f"takes {wavefronts} wavefront")
        expect(report.locator("#picture .row-name", has_text="wavefront")).to_have_count(wavefronts)
        report.get_by_label("Previous request").click(force=True)
    expect(report.locator("#position")).to_have_text("Request 1 of 6, by warp 0 of block 0")


def test_branches_atomics_and_constant_memory(report):
    click_line(report, ATOMIC)
    choose(report, "branch")
    expect(report.locator("#sentence")).to_contain_text("The warp diverges")
    expect(report.locator("#picture .used")).to_have_count(32)
    choose(report, "atomic bins")
    expect(report.locator("#picture .used")).to_have_text(["×4", "×4"])
    expect(report.locator("#picture .inactive")).to_have_count(24)
    click_line(report, CONSTANT)
    choose(report, "load taps")
    expect(report.locator("#picture .used")).to_have_text(["×8"] * 4)


def test_it_opens_on_the_race(report):
    first, gap, second = report.locator("#race > div").all_inner_texts()
    assert "Thread" in first and "writes" in first and "Line 15" in first
    assert gap == "Missing barrier: __syncthreads()"
    assert "Thread" in second and "reads" in second and "Line 16" in second
    expect(report.locator("#line-0-15 + .gap")).to_be_visible()


@pytest.mark.parametrize(
    ("between", "is_reversed", "is_marked"),
    [
        ("/* __syncthreads(); */", False, True),
        ("if (rounds < 0) __syncthreads();", False, True),
        ("__syncthreads();", True, False),
        ("wait_for_block();", False, False),
    ],
)
def test_a_missing_barrier_is_placed_only_by_the_barriers_that_ran(
    ladder, home, page, between, is_reversed, is_marked
):
    (home / "loop.cu").write_text(
        f"""__device__ void wait_for_block() {{ __syncthreads(); }}
        __global__ void mirror(int* out, int rounds) {{
          __shared__ int s[64];
          for (int round = 0; round < rounds; ++round) {{
            s[threadIdx.x] = round + threadIdx.x;
            {between}
            out[threadIdx.x] = s[63 - threadIdx.x];
          }}
        }}
        int main() {{ int* out; cudaMalloc(&out, 256); mirror<<<1, 64>>>(out, 2);
          cudaDeviceSynchronize(); }}"""
    )
    assert ladder("explain", "loop.cu", "--html", "loop.html").returncode == 1
    page.goto((home / "loop.html").as_uri())
    expect(page.locator("#race .first")).to_contain_text("Line 7" if is_reversed else "Line 5")
    expect(page.locator("#source .gap")).to_have_count(int(is_marked))


def test_source_and_file_names_stay_text(report):
    expect(report.locator("#line-0-1 code")).to_have_text(f"// {MARKUP}")
    expect(report.locator("#race")).to_contain_text(MARKUP)
    expect(report.locator("h1")).to_have_text(FILE_NAME)
    expect(report.locator("img")).to_have_count(0)


def test_the_text_and_the_json_are_as_without_it(written, ladder, home):
    plain = ladder("explain", FILE_NAME, "--json", "plain.json")
    assert plain.stdout == written.stdout
    assert json.loads((home / "plain.json").read_text()) == json.loads((home / "program.json").read_text())


def test_a_lesson_opens_on_its_worst_request(day10, page):
    page.goto(day10)
    expect(page.get_by_role("option", selected=True)).to_contain_text("partial[slot] += ")
    expect(page.locator("#sentence")).to_contain_text("7 bank conflicts")
    expect(page.locator("#source")).not_to_contain_text("practice")


def test_the_keyboard_is_enough(day10, page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    page.goto(day10)
    press("Tab", "Tab", "ArrowRight")
    expect(page.locator("#position")).to_contain_text("Request 6 of the first 32, by warp 0")
    press("Tab", "Enter")
    expect(page.locator("#position")).to_contain_text("Branch")
    press("Shift+Tab", "ArrowUp", "ArrowUp")
    expect(page.get_by_role("option", selected=True)).to_contain_text("values[index]")
    press(*["Tab"] * 5, "Enter")
    expect(page.locator("#position")).to_contain_text("by warp 1 of block 0")
    press("Tab", "ArrowRight", "ArrowRight")
    expect(page.locator("#lane")).to_have_text("Lane 1 uses bytes 132 to 135 of values, in sector 4.")


def test_the_limit_is_labelled_as_a_prediction(day10, page):
    page.goto(day10)
    page.get_by_role("button", name="Predicted limit").click()
    expect(page.locator("#prediction h2")).to_be_in_viewport()
    expect(page.locator("#prediction")).to_contain_text("is predicted to take")
    expect(page.locator("#prediction")).to_contain_text("Nothing here was measured")


def test_it_says_why_there_is_no_prediction(ladder, home, page):
    (home / "trap.cu").write_text("__global__ void stop() { __trap(); }\nint main() { stop<<<1, 1>>>(); }\n")
    assert ladder("explain", "trap.cu", "--html", "trap.html").returncode == 1
    page.goto((home / "trap.html").as_uri())
    expect(page.locator("#prediction")).to_contain_text("could not be predicted: a fault stopped a kernel")


def test_a_phone_needs_no_sideways_scrolling(report):
    report.set_viewport_size({"width": 375, "height": 700})
    for line in (15, STRIDED_LOAD, BANKS_LOOP, ATOMIC):
        click_line(report, line)
        assert report.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_address_chooses_the_kernel_and_line(written, page, home):
    page.goto(f"{(home / 'program.html').as_uri()}#kernel=patterns&line={ATOMIC}")
    expect(page.locator("#detail h2")).to_have_text(f"Line {ATOMIC}")


def test_it_replaces_an_earlier_page_with_the_same_page(day10, ladder, home):
    earlier = (home / "day10.html").read_bytes()
    assert ladder("explain", "day10", "--html", "day10.html").returncode == 0
    assert (home / "day10.html").read_bytes() == earlier


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["day10", "--html", "mine.cu"], "it exists and is no report"),
        (["day10", "--html", "no folder/page.html"], "a folder that exists"),
        (["day10", "--html", "."], "a folder that exists"),
        (["day10", "--html", "x" * 300], "cannot be written"),
        (["day10", "--html", "both", "--json", "both"], "give each its own file"),
        (["reduce", "--html", "page.html"], "one exercise"),
    ],
)
def test_it_refuses_a_bad_path_before_it_runs(ladder, home, arguments, message):
    (home / "mine.cu").write_text("// mine\n")
    result = ladder("explain", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert (home / "mine.cu").read_text() == "// mine\n"
