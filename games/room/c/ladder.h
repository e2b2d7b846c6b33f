/* The published ways to count room, slowest first, and then bitply's.
 *
 * The steps are those of The Loong Game's "Counting room faster". Without wasm SIMD, the rungs that
 * need it do the same work in plain C. */
#ifndef BITPLY_LADDER_H
#define BITPLY_LADDER_H

#include "bitply_room.h"

#include <stdlib.h>

typedef void room_counter(const bitply_window *window, int rooms[4]);

enum { LADDER_HEAD = 24 };

/* Queues */

/* The tile that a step leads to, or -1. */
static inline int step_from(const bitply_window *window, int tile, int side) {
    int row = tile / 7 + (side == 2) - (side == 0), column = tile % 7 + (side == 1) - (side == 3);
    if (!window->open[tile][side] || row < 0 || row > 6 || column < 0 || column > 6) return -1;
    return window->occupied[7 * row + column] ? -1 : 7 * row + column;
}

static inline int search_region(const bitply_window *window, int first, int second, int *queue, uint8_t *seen) {
    int size = 1;
    seen[LADDER_HEAD] = seen[first] = seen[second] = 1;
    queue[0] = second;
    for (int next = 0; next < size; next++)
        for (int side = 0; side < 4; side++) {
            int tile = step_from(window, queue[next], side);
            if (tile >= 0 && !seen[tile]) seen[tile] = 1, queue[size++] = tile;
        }
    return size;
}

static inline int region_by_heap_queue(const bitply_window *window, int first, int second) {
    /* Through volatile pointers, or the compiler would move both to the stack. */
    int *volatile queue = (int *)malloc(49 * sizeof(int));
    uint8_t *volatile seen = (uint8_t *)calloc(49, 1);
    if (!queue || !seen) abort();
    int size = search_region(window, first, second, queue, seen);
    free(queue);
    free(seen);
    return size;
}

static inline int region_by_array_queue(const bitply_window *window, int first, int second) {
    int queue[49];
    uint8_t seen[49] = {0};
    return search_region(window, first, second, queue, seen);
}

BITPLY_INLINE void rooms_by_queue(const bitply_window *window, int rooms[4],
                                  int (*region)(const bitply_window *, int, int)) {
    for (int move = 0; move < 4; move++) {
        int first = step_from(window, LADDER_HEAD, move);
        rooms[move] = first < 0 ? -1 : 0;
        for (int side = 0; side < 4 && first >= 0; side++) {
            int second = step_from(window, first, side);
            int size = second < 0 || second == LADDER_HEAD ? 0 : region(window, first, second);
            if (size > rooms[move]) rooms[move] = size;
        }
    }
}

static inline void rooms_by_heap_queue(const bitply_window *window, int rooms[4]) {
    rooms_by_queue(window, rooms, region_by_heap_queue);
}

static inline void rooms_by_array_queue(const bitply_window *window, int rooms[4]) {
    rooms_by_queue(window, rooms, region_by_array_queue);
}

/* Bitboards: bit `tile` of a word */

typedef struct {
    uint64_t free;
    uint64_t north, east, south, west; /* the tiles that can be left that way */
} room_masks;

BITPLY_INLINE room_masks masks_inside_window(uint64_t occupied, const uint64_t open[4]) {
    const uint64_t all = (1ULL << 49) - 1, first_column = 0x40810204081ULL;
    room_masks masks = {all & ~occupied & ~(1ULL << LADDER_HEAD), open[0] & all & ~0x7fULL,
                        open[1] & all & ~(first_column << 6), open[2] & all >> 7, open[3] & all & ~first_column};
    return masks;
}

BITPLY_INLINE room_masks masks_by_loop(const bitply_window *window) {
    uint64_t occupied = 0, open[4] = {0, 0, 0, 0};
    for (int tile = 0; tile < 49; tile++) {
        occupied |= (uint64_t)window->occupied[tile] << tile;
        for (int side = 0; side < 4; side++) open[side] |= (uint64_t)window->open[tile][side] << tile;
    }
    return masks_inside_window(occupied, open);
}

BITPLY_INLINE room_masks masks_by_shuffles(const bitply_window *window) {
#ifdef __wasm_simd128__
#define BYTES_AS_BITS(bytes) (uint64_t) wasm_i8x16_bitmask(wasm_i8x16_shl(bytes, 7))
#define EVERY_OTHER(a, b, at) \
    wasm_i8x16_shuffle(a, b, at, at + 2, at + 4, at + 6, at + 8, at + 10, at + 12, at + 14, at + 16, at + 18, at + 20, \
                       at + 22, at + 24, at + 26, at + 28, at + 30)
    uint64_t occupied = (uint64_t)window->occupied[48] << 48, open[4];
    for (int side = 0; side < 4; side++) open[side] = (uint64_t)window->open[48][side] << 48;
#pragma clang loop unroll(full)
    for (int tile = 0; tile < 48; tile += 16) {
        v128_t a = wasm_v128_load(window->open[tile]), b = wasm_v128_load(window->open[tile + 4]);
        v128_t c = wasm_v128_load(window->open[tile + 8]), d = wasm_v128_load(window->open[tile + 12]);
        v128_t vertical[2] = {EVERY_OTHER(a, b, 0), EVERY_OTHER(c, d, 0)};
        v128_t horizontal[2] = {EVERY_OTHER(a, b, 1), EVERY_OTHER(c, d, 1)};
        open[0] |= BYTES_AS_BITS(EVERY_OTHER(vertical[0], vertical[1], 0)) << tile;
        open[1] |= BYTES_AS_BITS(EVERY_OTHER(horizontal[0], horizontal[1], 0)) << tile;
        open[2] |= BYTES_AS_BITS(EVERY_OTHER(vertical[0], vertical[1], 1)) << tile;
        open[3] |= BYTES_AS_BITS(EVERY_OTHER(horizontal[0], horizontal[1], 1)) << tile;
        occupied |= BYTES_AS_BITS(wasm_v128_load(window->occupied + tile)) << tile;
    }
    return masks_inside_window(occupied, open);
#undef BYTES_AS_BITS
#undef EVERY_OTHER
#else
    return masks_by_loop(window);
#endif
}

typedef uint64_t room_grower(const room_masks *masks, uint64_t tiles);

BITPLY_INLINE uint64_t neighbours(const room_masks *masks, uint64_t tiles) {
    return (tiles & masks->north) >> 7 | (tiles & masks->east) << 1 | (tiles & masks->south) << 7 |
           (tiles & masks->west) >> 1;
}

BITPLY_INLINE uint64_t neighbours_in_assembly(const room_masks *masks, uint64_t tiles) {
#ifdef __wasm__
    uint64_t result;
    __asm__("local.get %1\n local.get %2\n i64.and\n i64.const 7\n i64.shr_u\n"
            "local.get %1\n local.get %3\n i64.and\n i64.const 1\n i64.shl\n i64.or\n"
            "local.get %1\n local.get %4\n i64.and\n i64.const 7\n i64.shl\n i64.or\n"
            "local.get %1\n local.get %5\n i64.and\n i64.const 1\n i64.shr_u\n i64.or\n"
            "local.set %0"
            : "=r"(result)
            : "r"(tiles), "r"(masks->north), "r"(masks->east), "r"(masks->south), "r"(masks->west));
    return result;
#else
    return neighbours(masks, tiles);
#endif
}

BITPLY_INLINE uint64_t flood(const room_masks *masks, uint64_t tiles, uint64_t allowed, room_grower *grow) {
    for (uint64_t before = 0; tiles != before;) before = tiles, tiles |= grow(masks, tiles) & allowed;
    return tiles;
}

BITPLY_INLINE uint64_t first_step(const room_masks *masks, int move) {
    return neighbours(masks, 1ULL << LADDER_HEAD) & masks->free & 1ULL << (0x171f1911 >> 8 * move & 63);
}

BITPLY_INLINE void rooms_by_floods(room_masks masks, int rooms[4], int once_a_region, room_grower *grow) {
    for (int move = 0; move < 4; move++) {
        uint64_t first = first_step(&masks, move), allowed = masks.free & ~first;
        int most = first ? 0 : -1;
        for (uint64_t seconds = neighbours(&masks, first) & allowed; seconds;) {
            uint64_t second = seconds & -seconds, region = flood(&masks, second, allowed, grow);
            seconds &= ~(once_a_region ? region : second);
            if (bitply_count(region) > most) most = bitply_count(region);
        }
        rooms[move] = most;
    }
}

static inline void rooms_by_bitboard(const bitply_window *window, int rooms[4]) {
    rooms_by_floods(masks_by_loop(window), rooms, 0, neighbours);
}

static inline void rooms_by_regions(const bitply_window *window, int rooms[4]) {
    rooms_by_floods(masks_by_loop(window), rooms, 1, neighbours);
}

static inline void rooms_by_assembly(const bitply_window *window, int rooms[4]) {
    rooms_by_floods(masks_by_loop(window), rooms, 1, neighbours_in_assembly);
}

static inline void rooms_by_shuffles(const bitply_window *window, int rooms[4]) {
    rooms_by_floods(masks_by_shuffles(window), rooms, 1, neighbours);
}

typedef uint64_t room_pair __attribute__((vector_size(16)));

/* Two first moves at a time, one in each half of a vector. */
static inline void rooms_by_pairs(const bitply_window *window, int rooms[4]) {
    room_masks masks = masks_by_loop(window);
    for (int move = 0; move < 4; move += 2) {
        room_pair first = {first_step(&masks, move), first_step(&masks, move + 1)}, allowed = masks.free & ~first;
        room_pair seconds = {neighbours(&masks, first[0]), neighbours(&masks, first[1])};
        for (int half = 0; half < 2; half++) rooms[move + half] = first[half] ? 0 : -1;
        for (seconds &= allowed; seconds[0] | seconds[1];) {
            room_pair tiles = seconds & -seconds, added = tiles;
            while (added[0] | added[1]) {
                added = ((tiles & masks.north) >> 7 | (tiles & masks.east) << 1 | (tiles & masks.south) << 7 |
                         (tiles & masks.west) >> 1) & allowed & ~tiles;
                tiles |= added;
            }
            seconds &= ~tiles;
            for (int half = 0; half < 2; half++)
                if (tiles[half] && bitply_count(tiles[half]) > rooms[move + half])
                    rooms[move + half] = bitply_count(tiles[half]);
        }
    }
}

#define LADDER_RUNGS 9
#define LADDER \
    ((room_counter *const[LADDER_RUNGS]){rooms_by_heap_queue, rooms_by_array_queue, rooms_by_bitboard, rooms_by_regions, \
                                         rooms_by_assembly, rooms_by_pairs, rooms_by_shuffles, bitply_rooms_v1, \
                                         bitply_rooms_v2})

#endif
