# The programs that the tests link with colmap::colmap. A game's CMakeLists.txt includes this.

set(tests "${CMAKE_CURRENT_LIST_DIR}/..")

function(add_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE colmap::colmap)
endfunction()

add_program(namesakes "${tests}/cmake/namesakes.c")
add_program(own_allocator "${tests}/cmake/namesakes.c" "${tests}/cmake/counting_allocator.c")

# It has arithmetic of its own, which a game's flags must not change either.
file(GLOB files "${tests}/determinism/*.c")
file(STRINGS "${tests}/../lib/determinism.flags" flags REGEX "^-")
add_program(transcribe ${files} "${tests}/support/random.c")
target_include_directories(transcribe PRIVATE "${tests}/support")
target_compile_options(transcribe PRIVATE ${flags} -O0 $<$<BOOL:${COLMAP_X86}>:-mfpmath=sse>)
target_link_libraries(transcribe PRIVATE -pthread m $<$<BOOL:${WIN32}>:-static>)
