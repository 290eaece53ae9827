cmake_minimum_required(VERSION 3.16)
project(user C CXX)
find_package(Offramp 0.1 REQUIRED)

add_library(fill SHARED fill.c)
target_link_libraries(fill PRIVATE Offramp::Offramp)
add_executable(user main.c)
target_link_libraries(user fill)

# libgomp, which defines the acc_ routines too, comes first on purpose.
add_executable(present present.cc)
target_precompile_headers(present PRIVATE <openacc.h>)
target_link_libraries(present gomp Offramp::Offramp)

add_executable(alone main.c fill.c)
target_link_libraries(alone Offramp::Static)
