cmake_minimum_required(VERSION 3.21)
project(game C)

execute_process(COMMAND shaderpipe cmake-dir OUTPUT_VARIABLE shaderpipe_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(shaderpipe REQUIRED)
find_package(Vulkan REQUIRED)

# Builds the shaders with the game, and gives it their headers and embedded SPIR-V.
shaderpipe_add_shaders(game_shaders PATH .. PROFILE $<$<CONFIG:Release>:release>)

add_executable(game main.c scene.c gpu.c)
target_link_libraries(game PRIVATE game_shaders Vulkan::Vulkan $<$<BOOL:${UNIX}>:m>)

# Where `shaderpipe watch` publishes, for hot reload.
target_compile_definitions(game PRIVATE "PACKS_FOLDER=\"${PROJECT_SOURCE_DIR}/../build/shaders/packs\"")
