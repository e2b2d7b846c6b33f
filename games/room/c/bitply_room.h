/* bitply_room.h: the room that each move leaves a Battlecode dragon. C99 or C++, with no other file.
 * It is part of bitply, under the MIT or the Apache-2.0 licence, as you choose.
 *
 *     bitply_window window;   fill it from the 7x7 tiles around the head
 *     int rooms[4];
 *     bitply_rooms(&window, rooms);
 *
 * For north, east, south and west, `rooms` is -1 if the step is impossible. Otherwise, with the head
 * and the tile stepped on blocked, it is the size of the largest region that a second step can enter.
 *
 * `bitply_rooms` is the newest kernel. A numbered one, such as `bitply_rooms_v1`, never changes. */
#ifndef BITPLY_ROOM_H
#define BITPLY_ROOM_H

#include <stdint.h>
#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

/* Tile = row * 7 + column, and the head is tile 24. Every byte is 0 or 1. A side is open when it has
 * neither kelp nor a portal, and two neighbours must agree about the side that they share. */
typedef struct {
    uint8_t occupied[49];
    uint8_t open[49][4]; /* north, east, south, west */
} bitply_window;

#ifdef __GNUC__
#define BITPLY_INLINE static inline __attribute__((always_inline))
BITPLY_INLINE int bitply_count(uint64_t bits) { return __builtin_popcountll(bits); }
#else
#define BITPLY_INLINE static inline
BITPLY_INLINE int bitply_count(uint64_t bits) {
    int count = 0;
    for (; bits; bits &= bits - 1) count++;
    return count;
}
#endif

/* A board is a word with a byte for each column and a bit in it for each row. So south is a shift
 * left by 1, and east a shift left by 8. A link is an open side between two free tiles, and is the
 * bit of the tile to its north or west. */
typedef struct {
    uint64_t east, south;
} bitply_v1_links;

#ifdef __wasm_simd128__
/* The tiles that are open to the east, and those open to the south: two boards in one vector. A
 * shuffle picks a row's fourteen bytes, and the rows fold together by shift and OR. */
BITPLY_INLINE v128_t bitply_v1_sides(const bitply_window *window) {
#define BITPLY_ROW(row) \
    wasm_i8x16_shuffle(wasm_v128_load(window->open[7 * row]), wasm_v128_load(window->open[7 * row + 3]), 1, 5, 9, 13, \
                       21, 25, 29, 29, 2, 6, 10, 14, 22, 26, 30, 30)
#define BITPLY_ABOVE(row, below) wasm_v128_or(wasm_i8x16_shl(below, 1), BITPLY_ROW(row))
    v128_t lower_rows = BITPLY_ABOVE(3, BITPLY_ABOVE(4, BITPLY_ABOVE(5, BITPLY_ROW(6))));
    return BITPLY_ABOVE(0, BITPLY_ABOVE(1, BITPLY_ABOVE(2, lower_rows)));
#undef BITPLY_ABOVE
#undef BITPLY_ROW
}
#endif

BITPLY_INLINE bitply_v1_links bitply_v1_read(const bitply_window *window) {
    uint64_t occupied = 0, east = 0, south = 0;
#ifdef __wasm_simd128__
    v128_t sides = bitply_v1_sides(window);
    east = (uint64_t)wasm_i64x2_extract_lane(sides, 0);
    south = (uint64_t)wasm_i64x2_extract_lane(sides, 1);
#pragma clang loop unroll(full)
    for (int row = 0; row < 7; row++) {
        /* The eighth byte belongs to the next row, and is masked off below. */
        uint64_t columns;
        __builtin_memcpy(&columns, (const char *)window + 7 * row, 8);
        occupied |= columns << row;
    }
#else
    for (int column = 0; column < 7; column++)
        for (int row = 0; row < 7; row++) {
            int tile = 7 * row + column, bit = 8 * column + row;
            occupied |= (uint64_t)window->occupied[tile] << bit;
            east |= (uint64_t)window->open[tile][1] << bit;
            south |= (uint64_t)window->open[tile][2] << bit;
        }
#endif
    /* Seven columns of seven rows, less the head. */
    uint64_t free_tiles = ~occupied & 0x007f7f7f777f7f7fULL;
    bitply_v1_links links = {east & free_tiles & free_tiles >> 8, south & free_tiles & free_tiles >> 1};
    return links;
}

/* Goes all the way south, by an addition's carry along the links, and a step each other way. */
BITPLY_INLINE uint64_t bitply_v1_grow(uint64_t east, uint64_t south, uint64_t tiles) {
    tiles |= ((tiles & south) + south) ^ south;
    tiles |= tiles >> 1 & south;
    tiles |= tiles >> 8 & east;
    return tiles | (tiles & east) << 8;
}

/* Starts near the centre, so long steps fill most of an open window before anything is tested. */
BITPLY_INLINE uint64_t bitply_v1_flood(uint64_t east, uint64_t south, uint64_t tiles) {
    uint64_t two_east = east & east >> 8, two_south = south & south >> 1;
    tiles |= tiles >> 1 & south;
    tiles |= tiles >> 2 & two_south;
    tiles |= ((tiles & south) + south) ^ south;
    tiles |= tiles >> 8 & east;
    tiles |= tiles >> 16 & two_east;
    tiles |= (tiles & east) << 8;
    tiles |= (tiles & two_east) << 16;
    tiles |= tiles >> 1 & south;
    tiles |= tiles >> 2 & two_south;
    tiles |= ((tiles & south) + south) ^ south;
    tiles |= tiles >> 8 & east;
    tiles |= (tiles & east) << 8;
    for (;;) {
        /* The links with only one end reached are both the test and a free step. */
        uint64_t across = (tiles ^ tiles >> 8) & east, loose = across | ((tiles ^ tiles >> 1) & south);
        if (!loose) return tiles;
        tiles = bitply_v1_grow(east, south, tiles | loose | across << 8);
    }
}

/* The room after a step to the tile `first`. `region` carries the last region flooded to the next move.
 *
 * A square of four links joins two of a tile's neighbours behind its back. With at most one link more
 * than squares they are all joined, so blocking the tile cuts nothing and takes 1 off its region. */
BITPLY_INLINE int bitply_v1_room(bitply_v1_links links, uint64_t squares, uint64_t first, uint64_t *region) {
    uint64_t east = first | first >> 8, south = first | first >> 1;
    /* Moved three columns, the east links clear the south ones, and one count serves for both. */
    int link_count = bitply_count((links.east & east) << 24 | (links.south & south));
    if (link_count - bitply_count(squares & (east | east >> 1)) <= 1) {
        if (!(*region & first)) *region = bitply_v1_flood(links.east, links.south, first);
        return bitply_count(*region) - 1;
    }
    uint64_t seconds = (first & links.east) << 8 | (first >> 8 & links.east) | (first & links.south) << 1 |
                       (first >> 1 & links.south);
    int most = 0;
    *region = first;
    do {
        uint64_t part = bitply_v1_flood(links.east & ~east, links.south & ~south, seconds & (0 - seconds));
        seconds &= ~part;
        *region |= part;
        if (bitply_count(part) > most) most = bitply_count(part);
    } while (seconds);
    return most;
}

static inline void bitply_rooms_v1(const bitply_window *window, int rooms[4]) {
    bitply_v1_links links = bitply_v1_read(window);
    uint64_t region = 0, squares = links.east & links.south & links.east >> 1 & links.south >> 8;
#define BITPLY_ROOM(side, column, row) \
    (window->open[24][side] > window->occupied[7 * row + column] \
         ? bitply_v1_room(links, squares, 1ULL << (8 * column + row), &region) : -1)
    rooms[0] = BITPLY_ROOM(0, 3, 2);
    rooms[1] = BITPLY_ROOM(1, 4, 3);
    rooms[2] = BITPLY_ROOM(2, 3, 4);
    rooms[3] = BITPLY_ROOM(3, 2, 3);
#undef BITPLY_ROOM
}

static inline void bitply_rooms(const bitply_window *window, int rooms[4]) { bitply_rooms_v1(window, rooms); }

#endif
