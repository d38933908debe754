# hcc_target_sources(<target> <source>... [OPTIONS <flag>...])
#
# Compiles the sources with hcc and adds the objects and the runtime to the target. They get the
# target's include folders, definitions and C++ standard, and the flags of the build type. The
# target's other options are meant for another compiler, so they are not passed on.
function(hcc_target_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" OPTIONS)
  if(NOT given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "hcc_target_sources(${target}) names no source")
  endif()

  set(flags -fPIC)
  foreach(type IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${type}" upper_type)
    separate_arguments(type_flags UNIX_COMMAND "${CMAKE_CXX_FLAGS_${upper_type}}")
    list(TRANSFORM type_flags REPLACE ".+" "$<$<CONFIG:${type}>:\\0>")
    list(APPEND flags ${type_flags})
  endforeach()
  macro(pass_on property flag)
    set(values "$<TARGET_PROPERTY:${target},${property}>")
    list(APPEND flags "$<$<BOOL:${values}>:${flag}$<JOIN:${values},$<SEMICOLON>${flag}>>")
  endmacro()
  pass_on(INCLUDE_DIRECTORIES -I)
  pass_on(COMPILE_DEFINITIONS -D)
  pass_on(CXX_STANDARD -std=gnu++)

  foreach(source IN LISTS given_UNPARSED_ARGUMENTS)
    get_filename_component(path "${source}" ABSOLUTE)
    get_filename_component(name "${source}" NAME)
    # Two folders may hold sources of one name.
    string(MD5 digest "${path}")
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.hcc/$<CONFIG>/${digest}")
    add_custom_command(
      OUTPUT "${folder}/${name}.o"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
      COMMAND hcc::hcc ${flags} ${given_OPTIONS} -MD -MF "${folder}/${name}.d"
              -c "${path}" -o "${folder}/${name}.o"
      DEPENDS "${path}"
      DEPFILE "${folder}/${name}.d"
      COMMENT "Compiling ${source} with hcc"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${folder}/${name}.o")
  endforeach()

  # Properties, since target_link_libraries would have to match the project's use of keywords.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES hcc::runtime)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES hcc::runtime)
  set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE CXX)
endfunction()
