/* The wasm mask builder as a function of its own, for `bitply guard` to read.
 *
 * The window is a global, because compilers older than the judge's add to a pointer before each load. */
#include "bitply_room.h"

bitply_window window;

v128_t bitply_sides(void) { return bitply_v2_sides(&window); }
