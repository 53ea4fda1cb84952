cmake_minimum_required(VERSION 3.21)
project(game C)

execute_process(COMMAND shaderpipe cmake-dir OUTPUT_VARIABLE shaderpipe_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(shaderpipe REQUIRED)
shaderpipe_add_shaders(game_shaders PROFILE $<$<CONFIG:Release>:release>)

add_executable(game main.c)
target_link_libraries(game PRIVATE game_shaders)
