cmake_minimum_required(VERSION 3.21)
project(game C)

execute_process(COMMAND shaderpipe cmake-dir OUTPUT_VARIABLE shaderpipe_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(shaderpipe REQUIRED)
option(USE_SDL3 "Draw with SDL3's GPU API, and not with Vulkan" OFF)

# Builds the shaders with the game, and gives it their headers and embedded SPIR-V.
shaderpipe_add_shaders(game_shaders PATH .. PROFILE $<$<CONFIG:Release>:release>)

add_executable(game main.c world.c)
target_link_libraries(game PRIVATE game_shaders $<$<BOOL:${UNIX}>:m>)
if(USE_SDL3)
    find_package(SDL3 REQUIRED)
    target_sources(game PRIVATE scene_sdl3.c)
    target_link_libraries(game PRIVATE SDL3::SDL3)
else()
    find_package(Vulkan REQUIRED)
    target_sources(game PRIVATE scene.c gpu.c)
    target_link_libraries(game PRIVATE Vulkan::Vulkan)
endif()

# Where `shaderpipe watch` publishes, for hot reload.
target_compile_definitions(game PRIVATE "PACKS_FOLDER=\"${PROJECT_SOURCE_DIR}/../build/shaders/packs\"")
