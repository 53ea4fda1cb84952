# What `find_package(shaderpipe)` loads: it finds the command, and defines shaderpipe_add_shaders.

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(shaderpipe_FOUND FALSE)
  set(shaderpipe_NOT_FOUND_MESSAGE "shaderpipe needs CMake 3.21 or later")
  return()
endif()

# The command that was installed with this file comes before any other, and need not be on PATH.
find_program(SHADERPIPE_EXECUTABLE shaderpipe
  PATHS "${CMAKE_CURRENT_LIST_DIR}/../../../../../../bin" "${CMAKE_CURRENT_LIST_DIR}/../../../../../Scripts"
  NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
find_program(SHADERPIPE_EXECUTABLE shaderpipe NO_CMAKE_FIND_ROOT_PATH DOC "The shaderpipe command")
if(NOT SHADERPIPE_EXECUTABLE)
  set(shaderpipe_FOUND FALSE)
  set(shaderpipe_NOT_FOUND_MESSAGE "The shaderpipe command was not found: put it on PATH, or set SHADERPIPE_EXECUTABLE")
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

# shaderpipe_add_shaders(<target> [PATH <config or folder>] [PROFILE <name>] [OUTPUT_DIRECTORY <folder>]
#                        [OPTIONS <argument>...])
#
# Adds a static library of the embedded SPIR-V, whose users can include the generated headers, and sets
# <target>_OUTPUT_DIRECTORY. PROFILE and OPTIONS may hold generator expressions.
function(shaderpipe_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PATH;PROFILE;OUTPUT_DIRECTORY" "OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "shaderpipe_add_shaders does not know `${arg_UNPARSED_ARGUMENTS}`. "
      "It takes PATH, PROFILE, OUTPUT_DIRECTORY and OPTIONS, and finds the shaders by itself.")
  endif()
  if(CMAKE_C_COMPILER_LOADED)
    set(extension c)
  elseif(CMAKE_CXX_COMPILER_LOADED)
    set(extension cpp)
  else()
    message(FATAL_ERROR "shaderpipe_add_shaders needs the language C or CXX to be enabled.")
  endif()
  get_filename_component(path "${arg_PATH}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")

  set(configuration "")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    set(configuration "/$<CONFIG>")
  endif()
  set(relative "${target}.shaderpipe${configuration}")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${relative}")
  set(output "${folder}/output")
  if(DEFINED arg_OUTPUT_DIRECTORY)
    get_filename_component(output "${arg_OUTPUT_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    string(APPEND output "${configuration}")
  endif()
  # In an in-source build, this keeps the search for shaders, and so the depfile, out of our own folder.
  file(CONFIGURE OUTPUT "${target}.shaderpipe/CACHEDIR.TAG" CONTENT "Signature: 8a477f597d28d172789f06886806bc55\n")

  # The Makefile generators add each depfile to what they gathered from earlier ones, so a deleted shader would stay a
  # dependency and run us at every build. Without this file of theirs they start again from the depfile.
  set(forget "")
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    set(forget COMMAND "${CMAKE_COMMAND}" -E rm -f
      "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}_generate.dir/compiler_depend.internal")
  endif()
  add_custom_command(
    OUTPUT "${folder}/build.stamp"
    ${forget}
    COMMAND "${SHADERPIPE_EXECUTABLE}" build "${path}" --output "${output}"
      --stamp "${relative}/build.stamp" --depfile "${relative}/build.cmake.d"
      "$<$<NOT:$<STREQUAL:${arg_PROFILE},>>:--profile=${arg_PROFILE}>" ${arg_OPTIONS}
    DEPFILE "${folder}/build.cmake.d"
    COMMENT "Building shaders for ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)

  # relay.py explains these files, and why they have a step of their own.
  set(source "${folder}/shaders.${extension}")
  set(triggers "")
  foreach(index RANGE 63)
    list(APPEND triggers "${folder}/shaders-${index}.h")
  endforeach()
  add_custom_command(
    OUTPUT "${folder}/relay.stamp"
    BYPRODUCTS "${source}" ${triggers}
    COMMAND "${SHADERPIPE_EXECUTABLE}" relay "${output}" "${source}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${folder}/relay.stamp"
    DEPENDS "${folder}/build.stamp"
    COMMENT "Checking the headers of ${target}"
    VERBATIM)
  add_custom_target(${target}_generate DEPENDS "${folder}/relay.stamp")

  add_library(${target} STATIC "${source}")
  add_dependencies(${target} ${target}_generate)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}/shaders-include>")
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(CMAKE_C_COMPILER_LOADED)
    target_compile_features(${target} PUBLIC c_std_11)
  endif()
  if(CMAKE_CXX_COMPILER_LOADED)
    target_compile_features(${target} PUBLIC cxx_std_17)
  endif()
  set(${target}_OUTPUT_DIRECTORY "${output}" PARENT_SCOPE)
endfunction()

cmake_policy(POP)
