# What find_package(hcc) reads: the original compiler's targets and variables, and
# hcc_target_sources for projects whose compiler is not hcc.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

get_filename_component(hcc_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(hcc_PREFIX "${hcc_PREFIX}/../../.." ABSOLUTE)

foreach(_hcc_name hcc HCC)
  set(${_hcc_name}_INCLUDE_DIR "${hcc_PREFIX}/include")
  set(${_hcc_name}_INCLUDE_DIRS "${hcc_PREFIX}/include")
  set(${_hcc_name}_LIB_INSTALL_DIR "${hcc_PREFIX}/lib")
  set(${_hcc_name}_LIBRARIES hcc::hccrt hcc::hc_am)
  set(${_hcc_name}_LIBRARY hcc::hccrt hcc::hc_am)
endforeach()

# Kernels are optimised unless a level says otherwise, and CMake's Debug names none.
if(NOT "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_DEBUG}" MATCHES "(^| )-O")
  string(APPEND CMAKE_CXX_FLAGS_DEBUG " -O0")
endif()

if(NOT TARGET hcc::hccrt)
  add_executable(hcc::hcc IMPORTED)
  set_target_properties(hcc::hcc PROPERTIES IMPORTED_LOCATION "${hcc_PREFIX}/bin/hcc")

  foreach(_hcc_name hc_am mcwamp)
    add_library(hcc::${_hcc_name} SHARED IMPORTED)
    set_target_properties(hcc::${_hcc_name} PROPERTIES
      IMPORTED_LOCATION "${hcc_PREFIX}/lib/libhcamp.so.1"
      IMPORTED_SONAME libhcamp.so.1)
    target_include_directories(hcc::${_hcc_name} INTERFACE "${hcc_PREFIX}/include")
  endforeach()

  # hcc::runtime leaves the dialect alone. hcc::hccrt chooses hc, and hcc::amp chooses C++ AMP.
  foreach(_hcc_name runtime hccrt amp)
    add_library(hcc::${_hcc_name} INTERFACE IMPORTED)
  endforeach()
  target_link_libraries(hcc::runtime INTERFACE hcc::mcwamp)
  target_link_libraries(hcc::hccrt INTERFACE hcc::runtime)
  target_link_libraries(hcc::amp INTERFACE hcc::runtime)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" --version OUTPUT_VARIABLE _hcc_banner ERROR_QUIET)
  if(_hcc_banner MATCHES "^HCC ")
    target_compile_options(hcc::hccrt INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-hc>)
    target_link_options(hcc::hccrt INTERFACE $<$<LINK_LANGUAGE:CXX>:-hc>)
    target_compile_options(hcc::amp INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-std=c++amp>)
  else()
    # What hcc adds to a link. Its linker finishes the kernels that call across files.
    target_link_options(hcc::runtime INTERFACE "-B${hcc_PREFIX}/libexec/hcamp/")
    target_link_libraries(hcc::runtime INTERFACE "-Wl,--push-state,--as-needed,-lm,-ltbb,--pop-state")
  endif()

  add_library(hcc::hccshared INTERFACE IMPORTED)
  target_compile_options(hcc::hccshared INTERFACE -fPIC)
  target_link_libraries(hcc::hccshared INTERFACE hcc::hccrt)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/hcc-target-sources.cmake")
cmake_policy(POP)
