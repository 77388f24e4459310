# The files that are made from the sources, when the build is configured.

# Reads a file, and has the build configured again whenever it changes.
macro(colmap_read file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    file(READ "${file}" ${ARGN})
endmacro()

# Leaves a file that has not changed alone, so that nothing is compiled again.
function(colmap_write file text)
    file(CONFIGURE OUTPUT "${file}" CONTENT "@text@" @ONLY)
endfunction()

# The functions and variables that some of our headers declare. Each declaration starts a line.
function(colmap_declared_names result)
    set(names "")
    foreach(header IN LISTS ARGN)
        colmap_read("${header}" text)
        # Semicolons and brackets have a meaning in CMake's lists.
        string(REPLACE ";" "@" text "${text}")
        string(REGEX REPLACE "\\[[^]]*]" "" text "${text}")
        string(REGEX MATCHALL "\n[A-Za-z_][^@{}#]*@" declarations "${text}")
        list(FILTER declarations EXCLUDE REGEX "^\n(typedef |static |(struct|union) [a-z0-9_]+@)")
        foreach(declaration IN LISTS declarations)
            if(declaration MATCHES "[ *\n]([a-z][a-z0-9_]*)\\(")
                list(APPEND names ${CMAKE_MATCH_1})
            else()
                string(REGEX MATCHALL "[a-z0-9_]+[,@]" declared "${declaration}")
                list(TRANSFORM declared REPLACE ".$" "")
                list(APPEND names ${declared})
            endif()
        endforeach()
    endforeach()
    set(${result} ${names} PARENT_SCOPE)
endfunction()

# Macros that put a prefix on every inner name, and on the further names given, so that none in a
# static library can clash with a game's.
function(colmap_write_inner_names file)
    file(GLOB headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/*/*.h")
    list(FILTER headers EXCLUDE REGEX "/include/colmap.h$")
    colmap_declared_names(names ${headers})
    list(APPEND names ${ARGN})
    list(REMOVE_DUPLICATES names)
    list(TRANSFORM names REPLACE ".+" "#define \\0 cm__\\0\n")
    string(CONCAT text ${names})
    colmap_write("${file}" "${text}")
endfunction()

# A DLL's module-definition file.
function(colmap_write_exports file)
    colmap_declared_names(names "${PROJECT_SOURCE_DIR}/include/colmap.h")
    string(JOIN "\n    " text EXPORTS ${names})
    colmap_write("${file}" "${text}\n")
endfunction()

# The rows that gen/presets.c includes: a name, and the bytes of its text.
function(colmap_write_presets file)
    file(GLOB presets CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/../examples/presets/*.yaml")
    if(NOT presets)
        message(FATAL_ERROR "colmap needs examples/presets beside ${PROJECT_SOURCE_DIR}")
    endif()
    set(text "")
    foreach(preset IN LISTS presets)
        get_filename_component(name "${preset}" NAME_WLE)
        colmap_read("${preset}" bytes HEX)
        string(REGEX REPLACE ".." "0x\\0," bytes "${bytes}")
        string(APPEND text "{\"${name}\", (const unsigned char[]){${bytes}0}},\n")
    endforeach()
    colmap_write("${file}" "${text}")
endfunction()
