# The flags of this folder's targets. They follow the parent's, and so win over them.

include(CheckCSourceCompiles)

if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
    file(STRINGS determinism.flags flags REGEX "^/")
    list(APPEND flags /utf-8 /experimental:c11atomics)
else()
    file(STRINGS determinism.flags flags REGEX "^-")
    # The x87 keeps more bits than a double has.
    set(CMAKE_REQUIRED_QUIET ON)
    check_c_source_compiles("
        #if !defined __i386__ && !defined __x86_64__
        #error
        #endif
        int main(void) { return 0; }" COLMAP_X86)
    if(COLMAP_X86)
        list(APPEND flags -msse2 -mfpmath=sse)
    endif()
    list(APPEND flags -ffunction-sections -fdata-sections)
    if(MSVC)
        list(TRANSFORM flags PREPEND /clang:)
    endif()
endif()
# Forms have NAN among their defaults. From Windows SDK 10.0.26100, it is otherwise no constant.
if(WIN32)
    list(APPEND flags -D_UCRT_NOISY_NAN)
endif()
# A game's warnings, which may be errors, are meant for its own code.
if(NOT PROJECT_IS_TOP_LEVEL)
    list(APPEND flags -w)
endif()
add_compile_options(${flags})

# The flags turn link-time optimisation off, so CMake must not plan for it either.
string(TOUPPER "${CMAKE_BUILD_TYPE};${CMAKE_CONFIGURATION_TYPES}" configurations)
foreach(configuration IN LISTS configurations)
    set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_${configuration} OFF)
endforeach()
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

function(colmap_force_include target header)
    if(MSVC)
        target_compile_options(${target} PRIVATE "/FI${header}")
    else()
        target_compile_options(${target} PRIVATE "SHELL:-include \"${header}\"")
    endif()
endfunction()
