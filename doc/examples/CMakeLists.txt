# cmake -S . -B out -DCMAKE_PREFIX_PATH=P && cmake --build out
# SPDX-License-Identifier: MIT
cmake_minimum_required(VERSION 3.16)
project(heat C)
find_package(Offramp REQUIRED)
add_executable(heat heat.c)
target_link_libraries(heat PRIVATE Offramp::Offramp m)
