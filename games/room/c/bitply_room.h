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

/* Without optimisation nothing is folded, so forced inlining would only multiply the code and its stack. */
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define BITPLY_INLINE static inline __attribute__((always_inline))
#else
#define BITPLY_INLINE static inline
#endif

#ifdef __GNUC__
BITPLY_INLINE int bitply_count(uint64_t bits) { return __builtin_popcountll(bits); }
#else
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

/* v2 has v1's boards. It finds the first steps that may be articulation points before it floods, so
 * that most windows take one flood. Every `side` below is a constant once inlined, so the masks and
 * the flood's opening that depend on it cost nothing to choose. */
typedef struct {
    bitply_v1_links links;
    uint64_t firsts; /* the tiles of the possible first steps */
    uint64_t groups; /* from bitply_v2_groups */
} bitply_v2_board;

#define BITPLY_V2_FIRSTS (1ULL << 26 | 1ULL << 35 | 1ULL << 28 | 1ULL << 19)

BITPLY_INLINE uint64_t bitply_v2_first(int side) {
    return 1ULL << (side == 0 ? 26 : side == 1 ? 35 : side == 2 ? 28 : 19);
}

#ifdef __wasm_simd128__
/* Sixteen bytes of a row, of the row two below and of the row four below, in bits 0, 2 and 4. */
BITPLY_INLINE v128_t bitply_v2_fold(const uint8_t *bytes, int row_size) {
    v128_t rows = wasm_v128_load(bytes + 4 * row_size);
    rows = wasm_v128_or(wasm_i8x16_shl(rows, 2), wasm_v128_load(bytes + 2 * row_size));
    return wasm_v128_or(wasm_i8x16_shl(rows, 2), wasm_v128_load(bytes));
}

/* The boards of bitply_v1_sides, in ten loads and three shuffles. Neighbours agree, so the north and
 * south sides of the odd rows give every south link. An even row then needs only its east links, and
 * one load from the row's byte 7 spans them all:
 *
 *     byte                0  1  2  3  4  5  6  7  8  9  10 11 12 13 14 15
 *     side and column     W1 N2 E2 S2 W2 N3 E3 S3 W3 N4 E4 S4 W4 N5 E5 S5
 *     east link of column 0           1           2     4     3     5
 *
 * The bits of sides that leave the window are arbitrary. */
BITPLY_INLINE v128_t bitply_v2_sides(const bitply_window *window) {
    const uint8_t *open = (const uint8_t *)window + sizeof window->occupied;
    v128_t left = bitply_v2_fold(open + 28, 28), right = bitply_v2_fold(open + 28 + 12, 28);
    v128_t middle = wasm_v128_or(wasm_i8x16_shl(bitply_v2_fold(open + 56 + 7, 28), 2), wasm_v128_load(open + 7));
    v128_t odd = wasm_i8x16_shuffle(left, right, 1, 5, 9, 13, 21, 25, 29, 29, 2, 6, 10, 14, 22, 26, 30, 30);
    v128_t north = wasm_i8x16_shuffle(left, right, 0, 4, 8, 12, 20, 24, 28, 28, 0, 0, 0, 0, 0, 0, 0, 0);
    v128_t even = wasm_i8x16_shuffle(north, middle, 16, 20, 24, 28, 26, 30, 30, 30, 0, 1, 2, 3, 4, 5, 6, 7);
    return wasm_v128_or(wasm_i8x16_shl(odd, 1), even);
}
#endif

/* For each first step, the number of groups that its neighbours form: its links, less the squares of
 * four links that join two of them. Only with two or three can it be an articulation point.
 *
 *     . N .     A square is the bit of its north-west tile. Each one cancels the link that comes
 *     W + E     before it, clockwise: the south-east square cancels the east link, and so on.
 *     . S .
 *
 * A count is at most 3, as no link leads to the head, so it fits in the tile's bit and the next:
 *
 *     bit     36 35 .. 29 28 27 26 .. 20 19
 *     count   east     south north    west */
BITPLY_INLINE uint64_t bitply_v2_groups(bitply_v1_links links, uint64_t firsts) {
    uint64_t east = links.east, south = links.south, squares = east & south & east >> 1 & south >> 8;
    return ((east ^ squares) & firsts) + ((south ^ squares << 8) & firsts) + ((east ^ squares << 1) << 8 & firsts) +
           ((south ^ squares) << 1 & firsts);
}

BITPLY_INLINE bitply_v2_board bitply_v2_read(const bitply_window *window) {
    bitply_v2_board board;
#ifdef __wasm_simd128__
    /* A load from the last byte of an even row of `occupied` puts a row in each half:
     *
     *     byte     0  1 .. 7       8 .. 14      15
     *     rows     -  1, 3 and 5   2, 4 and 6   -
     *
     * Row 0 is loaded alone. The stray bytes are shifted out or land in column 7, which is masked off. */
    v128_t sides = bitply_v2_sides(window), pairs = bitply_v2_fold((const uint8_t *)window + 6, 7);
    uint64_t occupied;
    __builtin_memcpy(&occupied, window, 8);
    occupied |= (uint64_t)wasm_i64x2_extract_lane(pairs, 0) >> 7 | (uint64_t)wasm_i64x2_extract_lane(pairs, 1) << 2;
    uint64_t free_tiles = ~occupied & 0x007f7f7f777f7f7fULL;
    board.links.east = (uint64_t)wasm_i64x2_extract_lane(sides, 0) & free_tiles & free_tiles >> 8;
    board.links.south = (uint64_t)wasm_i64x2_extract_lane(sides, 1) & free_tiles & free_tiles >> 1;

    /* One product moves each side of the head to its first step. No two partial products meet.
     *
     *     side           north east south west
     *     from bit       0     8    16    24
     *     shifted by     31    32   17    0
     *     less 5, to     26    35   28    19 */
    uint32_t head;
    __builtin_memcpy(&head, window->open[24], 4);
    board.firsts = head * (1ULL << 31 | 1ULL << 32 | 1ULL << 17 | 1) >> 5 & BITPLY_V2_FIRSTS & free_tiles;
#else
    const int tiles[4] = {17, 25, 31, 23};
    board.links = bitply_v1_read(window);
    board.firsts = 0;
    for (int side = 0; side < 4; side++)
        if (window->open[24][side] > window->occupied[tiles[side]]) board.firsts |= bitply_v2_first(side);
#endif
    board.groups = bitply_v2_groups(board.links, board.firsts);
    return board;
}

/* `n`, `e` and `w` grow by one tile that way, and their capitals jump two. `s` goes all the way south,
 * by an addition's carry along the links. `two` has the links that are followed by another in line. */
BITPLY_INLINE uint64_t bitply_v2_step(bitply_v1_links one, bitply_v1_links two, uint64_t tiles, char step) {
    switch (step) {
    case 'n': return tiles | (tiles >> 1 & one.south);
    case 'N': return tiles | (tiles >> 2 & two.south);
    case 'e': return tiles | (tiles & one.east) << 8;
    case 'E': return tiles | (tiles & two.east) << 16;
    case 'w': return tiles | (tiles >> 8 & one.east);
    case 'W': return tiles | (tiles >> 16 & two.east);
    case 's': return tiles | (((tiles & one.south) + one.south) ^ one.south);
    default: return tiles;
    }
}

/* Written out, because a compiler may leave a loop rolled and then read the letters at run time. */
BITPLY_INLINE uint64_t bitply_v2_steps(bitply_v1_links one, bitply_v1_links two, uint64_t tiles, const char steps[4]) {
    tiles = bitply_v2_step(one, two, tiles, steps[0]);
    tiles = bitply_v2_step(one, two, tiles, steps[1]);
    tiles = bitply_v2_step(one, two, tiles, steps[2]);
    return bitply_v2_step(one, two, tiles, steps[3]);
}

/* Takes the steps of `opening` untested, and then grows until nothing is left. So an opening decides
 * only the cost. Each was found by simulated annealing, on random walls and bodies, for its own start. */
BITPLY_INLINE uint64_t bitply_v2_flood(bitply_v1_links one, uint64_t tiles, const char opening[12]) {
    bitply_v1_links two = {one.east & one.east >> 8, one.south & one.south >> 1};
    tiles = bitply_v2_steps(one, two, tiles, opening);
    tiles = bitply_v2_steps(one, two, tiles, opening + 4);
    tiles = bitply_v2_steps(one, two, tiles, opening + 8);
    for (;;) {
        /* The links with only one end reached are the test, and with `s` a step each way. */
        uint64_t across = (tiles ^ tiles >> 8) & one.east, loose = across | ((tiles ^ tiles >> 1) & one.south);
        if (!loose) return tiles;
        tiles = bitply_v2_steps(one, two, tiles | loose | across << 8, "WNEs");
    }
}

/* The region of a possible first step, or of the west tile if there is none. */
BITPLY_INLINE uint64_t bitply_v2_any_region(bitply_v2_board board) {
    if (board.firsts & bitply_v2_first(0)) return bitply_v2_flood(board.links, bitply_v2_first(0), "EwsNWeWseEN");
    if (board.firsts & bitply_v2_first(2)) return bitply_v2_flood(board.links, bitply_v2_first(2), "sEWwNNesNEW");
    if (board.firsts & bitply_v2_first(1)) return bitply_v2_flood(board.links, bitply_v2_first(1), "EsNWenWWNse");
    return bitply_v2_flood(board.links, bitply_v2_first(3), "WNwsEnEwENs");
}

/* Gives every possible move the region less one, which is right for those in it that cut nothing. */
BITPLY_INLINE void bitply_v2_fill(bitply_v2_board board, uint64_t region, int rooms[4]) {
#ifdef __wasm_simd128__
    /* Shifted by 5, the first steps fit in 32 bits, and each lane keeps its own. That is 0 or more than
     * any size, so the minimum is 0 for an impossible move and the size for the others. */
    v128_t own_bits = wasm_i32x4_const(1 << (26 - 5), 1 << (35 - 5), 1 << (28 - 5), 1 << (19 - 5));
    v128_t firsts = wasm_v128_and(wasm_i32x4_splat((int32_t)(board.firsts >> 5)), own_bits);
    v128_t sizes = wasm_u32x4_min(firsts, wasm_i32x4_splat(bitply_count(region)));
    wasm_v128_store(rooms, wasm_i32x4_add(sizes, wasm_i32x4_splat(-1)));
#else
    for (int side = 0; side < 4; side++)
        rooms[side] = board.firsts & bitply_v2_first(side) ? bitply_count(region) - 1 : -1;
#endif
}

/* One of the two rays from a first step to the window's edge, at right angles to the move:
 *
 *     . . . . . . .     . . . . 0 . .
 *     . . . . . . .     . . . . 0 . .
 *     0 0 0 N 1 1 1     . . . . 0 . .
 *     . . . @ . . .     . . . @ E . .
 *     . . . . . . .     . . . . 1 . .
 *     . . . . . . .     . . . . 1 . .
 *     . . . . . . .     . . . . 1 . . */
BITPLY_INLINE uint64_t bitply_v2_ray(int side, int ray) {
    uint64_t first = bitply_v2_first(side);
    return side % 2 ? (first >> 3) * 7 << 4 * ray : (first >> 24) * 0x010101 << 32 * ray;
}

/* Whether no link leaves the ray sideways, as between the dragon's body and a wall. Then the ray's tiles
 * in the first step's region are a dead end behind that step, and need no flood of their own. */
BITPLY_INLINE int bitply_v2_is_dead_end(bitply_v1_links links, int side, int ray) {
    uint64_t tiles = bitply_v2_ray(side, ray);
    return !(side % 2 ? links.east & (tiles | tiles >> 8) : links.south & (tiles | tiles >> 1));
}

/* The room after a step that leaves of its region only `part`, and at most one other. */
BITPLY_INLINE int bitply_v2_larger(uint64_t region, uint64_t part) {
    int size = bitply_count(part), rest = bitply_count(region) - 1 - size;
    return size > rest ? size : rest;
}

/* The room after any possible first step, by flooding around it. `known` is a whole region or 0. If the
 * step is in it and has two groups, one part gives both sizes. Otherwise `region` gets the step's own. */
BITPLY_INLINE int bitply_v2_room(bitply_v2_board board, int side, uint64_t known, uint64_t *region) {
    uint64_t first = bitply_v2_first(side), east = board.links.east, south = board.links.south;
    uint64_t one_part_is_enough = known & ~board.groups & first;
    if (one_part_is_enough) {
        uint64_t dead_end = bitply_v2_is_dead_end(board.links, side, 0)   ? known & bitply_v2_ray(side, 0)
                            : bitply_v2_is_dead_end(board.links, side, 1) ? known & bitply_v2_ray(side, 1)
                                                                          : 0;
        if (dead_end) return bitply_v2_larger(known, dead_end);
    }
    uint64_t seconds = (first & east) << 8 | (first >> 8 & east) | (first & south) << 1 | (first >> 1 & south);
    bitply_v1_links blocked = {east & ~(first | first >> 8), south & ~(first | first >> 1)};
    int most = 0;
    *region = first;
    do {
        uint64_t part = bitply_v2_flood(blocked, seconds & (0 - seconds), "NWwsWNeEEns");
        if (one_part_is_enough) return bitply_v2_larger(known, part);
        seconds &= ~part;
        *region |= part;
        if (bitply_count(part) > most) most = bitply_count(part);
    } while (seconds);
    return most;
}

/* Fills `rooms` by one flood from a first step beside a dead end. Returns the first steps whose rooms
 * may still be wrong. */
BITPLY_INLINE uint64_t bitply_v2_by_dead_end(bitply_v2_board board, int side, int ray, uint64_t *region, int rooms[4]) {
    static const char openings[4][2][13] = {{"eEsNWeWWsnEN", "wWsNEwEEnNsW"}, {"swEWNwNsNEWe", "nNWeEWswenEN"},
                                            {"eENsNWeWWsnE", "WwNsNEwEEnsW"}, {"swEwENNwsNWe", "NnEWwnEsewNW"}};
    uint64_t first = bitply_v2_first(side), tiles = bitply_v2_ray(side, ray);
    uint64_t mouth = tiles & (first << 8 | first >> 8 | first << 1 | first >> 1);
    *region = bitply_v2_flood(board.links, first, openings[side][ray]);
    bitply_v2_fill(board, *region, rooms);
    int rest = bitply_count(*region & ~(tiles | first));
    rooms[side] = rest;
    /* A dead end has at most 3 tiles. It must be one of this step's two groups, and every other step
     * must be in the region and have one. */
    uint64_t unreached = (board.firsts | mouth) & ~*region, other_cuts = (board.groups - board.firsts) ^ first;
    if (rest >= 3 && !(unreached | other_cuts)) return 0;
    return (board.groups >> 1 | ~*region) & board.firsts;
}

/* The same for any first step with two groups or three. The parts around it add up to its region, so
 * that needs no flood of its own. */
BITPLY_INLINE uint64_t bitply_v2_by_cut(bitply_v2_board board, int side, uint64_t *region, int rooms[4]) {
    if (bitply_v2_is_dead_end(board.links, side, 0)) return bitply_v2_by_dead_end(board, side, 0, region, rooms);
    if (bitply_v2_is_dead_end(board.links, side, 1)) return bitply_v2_by_dead_end(board, side, 1, region, rooms);
    int room = bitply_v2_room(board, side, 0, region);
    bitply_v2_fill(board, *region, rooms);
    rooms[side] = room;
    return ((board.groups >> 1 ^ bitply_v2_first(side)) | ~*region) & board.firsts;
}

static inline void bitply_rooms_v2(const bitply_window *window, int rooms[4]) {
    bitply_v2_board board = bitply_v2_read(window);
    uint64_t region, unsettled;
    /* The upper bit of a count of groups marks a step that may cut. */
    if (!(board.groups & BITPLY_V2_FIRSTS << 1)) {
        region = bitply_v2_any_region(board);
        bitply_v2_fill(board, region, rooms);
        unsettled = board.firsts & ~region;
    } else if (board.groups & bitply_v2_first(0) << 1) {
        unsettled = bitply_v2_by_cut(board, 0, &region, rooms);
    } else if (board.groups & bitply_v2_first(1) << 1) {
        unsettled = bitply_v2_by_cut(board, 1, &region, rooms);
    } else if (board.groups & bitply_v2_first(2) << 1) {
        unsettled = bitply_v2_by_cut(board, 2, &region, rooms);
    } else {
        unsettled = bitply_v2_by_cut(board, 3, &region, rooms);
    }
    if (!unsettled) return;
    uint64_t known = region;
    if (unsettled & bitply_v2_first(0)) rooms[0] = bitply_v2_room(board, 0, known, &region);
    if (unsettled & bitply_v2_first(1)) rooms[1] = bitply_v2_room(board, 1, known, &region);
    if (unsettled & bitply_v2_first(2)) rooms[2] = bitply_v2_room(board, 2, known, &region);
    if (unsettled & bitply_v2_first(3)) rooms[3] = bitply_v2_room(board, 3, known, &region);
}

static inline void bitply_rooms(const bitply_window *window, int rooms[4]) { bitply_rooms_v2(window, rooms); }

#endif
