# `cmake --install` and CPack. An installation is the course's sources and a launcher, since the course is
# there to be read and compiles for the card that it finds.

if(EXISTS "${PROJECT_SOURCE_DIR}/installed.txt")
  set(LADDER_INSTALLED ON)
endif()
set(LADDER_SHARE share/cuda-ladder) # common/launcher/installed_ladder.py looks here

# Installs one of the course's folders, without what running it has left there.
function(ladder_install folder)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/${folder}/" DESTINATION ${LADDER_SHARE}/${folder}
          REGEX "/(\\.[^/]*|__pycache__|local)$" EXCLUDE)
endfunction()

foreach(folder IN ITEMS common docs plots results)
  ladder_install(${folder})
endforeach()
install(FILES CHANGELOG.md CMakeLists.txt LICENSE README.md compile_flags.txt environment.yml DESTINATION ${LADDER_SHARE})
install(PROGRAMS common/launcher/installed_ladder.py DESTINATION bin RENAME ladder)

# The stamp marks an installation, and tells the launcher one from the next.
install(CODE "set(stamp \"\${CMAKE_INSTALL_PREFIX}/${LADDER_SHARE}/installed.txt\")")
install(CODE [[
  string(TIMESTAMP now "%Y-%m-%dT%H:%M:%S.%fZ" UTC)
  file(WRITE "$ENV{DESTDIR}${stamp}" "${now}\n")
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${stamp}")
]])

set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON) # nothing that is compiled is installed
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME cuda-ladder)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
