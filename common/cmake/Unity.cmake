# ladder_unity(TARGET...) compiles the .cpp files of each of a target's folders as one file, which is called a unity
# build. The headers and templates that they share are then compiled once, and those are most of the work.
#
# A source is compiled separately if it already has options of its own, or SKIP_UNITY_BUILD_INCLUSION. CMake's own
# UNITY_BUILD writes absolute paths, so with it two checkouts could not share an object in ccache.
function(ladder_unity)
  foreach(target IN LISTS ARGN)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "[.]cpp$")
    set(folders "")
    foreach(source IN LISTS sources)
      get_source_file_property(options "${source}" COMPILE_OPTIONS)
      get_source_file_property(definitions "${source}" COMPILE_DEFINITIONS)
      get_source_file_property(is_apart "${source}" SKIP_UNITY_BUILD_INCLUSION)
      if(NOT options AND NOT definitions AND NOT is_apart)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET source FILENAME name)
        if(folder STREQUAL "" OR IS_ABSOLUTE "${folder}")
          message(FATAL_ERROR "ladder_unity needs a relative path with a folder in it, not ${source}")
        endif()
        list(APPEND folders "${folder}")
        string(APPEND includes_of_${folder} "#include \"${name}\"\n")
        set_source_files_properties("${source}" PROPERTIES HEADER_FILE_ONLY ON)
      endif()
    endforeach()
    list(REMOVE_DUPLICATES folders)
    foreach(folder IN LISTS folders)
      set(unity "${CMAKE_CURRENT_BINARY_DIR}/${folder}/unity.cpp") # .ci/tidy.py knows this name.
      file(CONFIGURE OUTPUT "${unity}" CONTENT "${includes_of_${folder}}")
      set_source_files_properties("${unity}" PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
      target_sources(${target} PRIVATE "${unity}")
    endforeach()
  endforeach()
endfunction()
