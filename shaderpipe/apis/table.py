"""Every graphics API that `apis` can name, apart from Vulkan."""

from shaderpipe.apis import direct3d, gles, metal, opengl, sdl3, wgpu
from shaderpipe.apis.api import Api

APIS: dict[str, Api] = {
    "wgpu": wgpu.API,
    "sdl3": sdl3.API,
    "opengl": opengl.API,
    "gles": gles.API,
    "metal": metal.API,
    "direct3d": direct3d.API,
}
