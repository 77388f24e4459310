# libyaml and zlib: the parent's targets, or the system's libraries, or else their sources compiled
# in. Gives bundled_names, which must be hidden, and adds to needed_packages.

include(FetchContent)

set(bundled_names "")
set(notices "${PROJECT_BINARY_DIR}/notices")
file(REMOVE_RECURSE "${notices}")

# Links the first of the parent's targets that exists, or else the package's, and says if it did.
function(colmap_link_existing linked package package_target)
    set(${linked} FALSE PARENT_SCOPE)
    string(TOUPPER ${package} upper)
    if(COLMAP_BUNDLE OR COLMAP_${upper}_SOURCE)
        return()
    endif()
    set(chosen "")
    foreach(target ${package_target} ${ARGN})
        if(TARGET ${target})
            set(chosen ${target})
            break()
        endif()
    endforeach()
    if(NOT chosen)
        find_package(${package} QUIET)
        if(NOT TARGET ${package_target})
            return()
        endif()
        set(chosen ${package_target})
    endif()
    message(STATUS "colmap links ${chosen}")
    target_link_libraries(colmap_objects PRIVATE ${chosen})
    target_link_libraries(colmap PRIVATE
        $<BUILD_INTERFACE:${chosen}> $<INSTALL_INTERFACE:${package_target}>)
    set(needed_packages ${needed_packages} ${package} PARENT_SCOPE)
    set(${linked} TRUE PARENT_SCOPE)
endfunction()

# Gives the folder of a library's source, which is downloaded unless an option names it, and keeps
# its licence as a notice.
function(colmap_get_source result name licence url sha256)
    string(TOUPPER COLMAP_${name}_SOURCE option)
    if(${option})
        get_filename_component(url "${${option}}" ABSOLUTE BASE_DIR "${CMAKE_SOURCE_DIR}")
        if(NOT EXISTS "${url}")
            message(FATAL_ERROR "${option} names ${url}, which does not exist")
        endif()
    endif()
    message(STATUS "colmap bundles ${name} from ${url} (see ${option})")
    if(IS_DIRECTORY "${url}")
        set(folder "${url}")
    else()
        # With no such subfolder, the library's own CMakeLists.txt is not run.
        FetchContent_Declare(colmap_${name} URL "${url}" URL_HASH SHA256=${sha256} SOURCE_SUBDIR none)
        FetchContent_MakeAvailable(colmap_${name})
        set(folder "${colmap_${name}_SOURCE_DIR}")
    endif()
    if(NOT EXISTS "${folder}/${licence}")
        message(FATAL_ERROR "${option}: ${folder} is not ${name}'s source, for it has no ${licence}")
    endif()
    configure_file("${folder}/${licence}" "${notices}/${name}.txt" COPYONLY NO_SOURCE_PERMISSIONS)
    set(${result} "${folder}" PARENT_SCOPE)
endfunction()

# Compiles some of a library's files into ours, as the target colmap_NAME.
function(colmap_bundle name headers folder)
    list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE files)
    add_library(colmap_${name} OBJECT ${files})
    target_include_directories(colmap_${name} BEFORE PUBLIC "${headers}")
    colmap_force_include(colmap_${name} "${made}/inner_names.h")
    target_link_libraries(colmap_objects PRIVATE colmap_${name})
    target_sources(colmap PRIVATE $<TARGET_OBJECTS:colmap_${name}>)
endfunction()

colmap_link_existing(linked libyaml libyaml::libyaml yaml)
if(NOT linked)
    colmap_get_source(folder libyaml License
        https://github.com/yaml/libyaml/archive/refs/tags/0.2.5.tar.gz
        fa240dbf262be053f3898006d502d514936c818e422afdcf33921c63bed9bf2e)
    set(files api.c parser.c reader.c scanner.c)
    colmap_bundle(libyaml "${folder}/include" "${folder}/src" ${files})
    target_compile_definitions(colmap_libyaml PUBLIC YAML_DECLARE_STATIC PRIVATE NDEBUG)
    target_include_directories(colmap_libyaml BEFORE PRIVATE include)
    colmap_force_include(colmap_libyaml "${PROJECT_SOURCE_DIR}/cmake/libyaml_config.h")
    foreach(file IN LISTS files)
        file(READ "${folder}/src/${file}" text)
        string(REGEX MATCHALL "\nyaml_[a-z0-9_]+" names "${text}")
        list(TRANSFORM names STRIP)
        list(APPEND bundled_names ${names})
    endforeach()
endif()

colmap_link_existing(linked ZLIB ZLIB::ZLIB zlibstatic zlib)
if(NOT linked)
    colmap_get_source(folder zlib LICENSE
        https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
        9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23)
    colmap_bundle(zlib "${folder}" "${folder}"
        adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c)
    # Z_PREFIX puts z_ on the names that zconf.h lists, of which a few are macros or types.
    target_compile_definitions(colmap_zlib PUBLIC Z_PREFIX)
    file(STRINGS "${folder}/zconf.h" names REGEX "^# +define [A-Za-z0-9_]+ +z_[A-Za-z0-9_]+$")
    list(TRANSFORM names REPLACE ".* " "")
    list(FILTER names EXCLUDE REGEX "Init2?$|^z_gz|_t$")
    list(APPEND bundled_names ${names} z_errmsg)
endif()
