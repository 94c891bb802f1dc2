"""An SDL 2 game loop. It reads the state of its devices 30 times a second, and so misses any press in between.

L locks the pointer, Escape frees it, and C confines it. F switches the screen to the game's own resolution.
"""

import ctypes
import time

import journal
from journal import log

FRAME_SECONDS = 1 / 30
INIT_VIDEO = 0x20
FULLSCREEN = 1
CENTRED = 0x2FFF0000
ALL_EVENTS = 0, 0xFFFF
SCANCODES = {"c": 6, "f": 9, "l": 15, "w": 26, "escape": 41, "space": 44}

sdl = ctypes.CDLL("libSDL2-2.0.so.0")
for function in (sdl.SDL_CreateWindow, sdl.SDL_GetWindowSurface):
    function.restype = ctypes.c_void_p
sdl.SDL_GetKeyboardState.restype = ctypes.POINTER(ctypes.c_uint8)
sdl.SDL_GetError.restype = ctypes.c_char_p

assert sdl.SDL_Init(INIT_VIDEO) == 0, sdl.SDL_GetError()
window = ctypes.c_void_p(sdl.SDL_CreateWindow(journal.NAME.encode(), CENTRED, CENTRED, 320, 240, 0))
keys = sdl.SDL_GetKeyboardState(None)
x, y = ctypes.c_int(), ctypes.c_int()
were_down: set[str] = set()

while True:
    sdl.SDL_PumpEvents()
    sdl.SDL_FlushEvents(*ALL_EVENTS)
    down = {f"key {name}" for name, scancode in SCANCODES.items() if keys[scancode]}
    if sdl.SDL_GetMouseState(ctypes.byref(x), ctypes.byref(y)):
        down.add("click" if sdl.SDL_GetRelativeMouseMode() else f"click {x.value} {y.value}")
    sdl.SDL_GetRelativeMouseState(ctypes.byref(x), ctypes.byref(y))
    if sdl.SDL_GetRelativeMouseMode() and (x.value or y.value):
        log("turn", x.value, y.value)
    for pressed in down - were_down:
        if pressed in ("key l", "key escape"):
            sdl.SDL_SetRelativeMouseMode(pressed == "key l")
        if pressed == "key c":
            sdl.SDL_SetWindowGrab(window, True)
        if pressed == "key f":
            sdl.SDL_SetWindowFullscreen(window, FULLSCREEN)
        log(pressed)
    were_down = down

    surface = ctypes.c_void_p(sdl.SDL_GetWindowSurface(window))
    assert surface, sdl.SDL_GetError()
    sdl.SDL_FillRect(surface, None, 0x204020)
    sdl.SDL_UpdateWindowSurface(window)
    time.sleep(FRAME_SECONDS)
