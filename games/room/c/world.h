/* What a dragon remembers of the map, of other dragons and of its own body. */
#ifndef BITPLY_WORLD_H
#define BITPLY_WORLD_H

#include "protocol.h"

enum { MOST_TILES = 64 * 64, NEVER = 1000, STRANGER_STAYS = 24 };

typedef struct {
    int seen; /* the round, plus 1; 0 if never */
    uint8_t closed[4];
    uint8_t has_pearl, has_stranger;
    int pearl_wait;
    int chased; /* for how many moves it has lured the dragon from close by, since it was last entered */
} memory;

static turn_view turn;
static memory world[MOST_TILES];
static int beside[MOST_TILES][4];
/* Where the head has been, the newest last. The body is the last `length` of these. */
static int trail[MOST_TILES], trail_length;
/* The first of the coming moves that may enter each tile, if the dragon eats nothing. */
static int free_at[MOST_TILES];

/* Each team's first dragon, whose length decides the game. */
static int is_queen(int dragon) { return dragon < 2; }

static int tile_at(int x, int y) {
    return (y % turn.height + turn.height) % turn.height * turn.width + (x % turn.width + turn.width) % turn.width;
}

static void find_neighbours(void) {
    for (int tile = 0; tile < turn.width * turn.height; tile++)
        for (int side = 0; side < 4; side++)
            beside[tile][side] = tile_at(tile % turn.width + STEP_X[side], tile / turn.width + STEP_Y[side]);
}

static int tile_of_view(int index) { return tile_at(turn.tiles[index].x, turn.tiles[index].y); }

/* Adds the segments behind this one that are in view, tail first, and then the segment itself. */
static void trace_body(int index) {
    for (int side = 0; side < 4; side++) {
        int column = index % 7 - STEP_X[side], row = index / 7 - STEP_Y[side];
        if (column < 0 || column > 6 || row < 0 || row > 6) continue;
        const tile_view *behind = &turn.tiles[7 * row + column];
        int is_own_body = behind->dragon == turn.id && !behind->is_head;
        if (is_own_body && behind->facing == side && turn.window.open[7 * row + column][side]) {
            trace_body(7 * row + column);
            break;
        }
    }
    trail[trail_length++] = tile_of_view(index);
}

static void remember(void) {
    if (trail_length == 0) trace_body(HEAD_TILE);
    else if (trail[trail_length - 1] != tile_of_view(HEAD_TILE) && trail_length < MOST_TILES)
        trail[trail_length++] = tile_of_view(HEAD_TILE);

    world[tile_of_view(HEAD_TILE)].chased = 0;
    memset(free_at, 0, sizeof free_at);
    for (int behind = 0; behind < turn.length && behind < trail_length; behind++)
        free_at[trail[trail_length - 1 - behind]] = turn.length - behind + 1;

    for (int index = 0; index < 49; index++) {
        const tile_view *view = &turn.tiles[index];
        int tile = tile_of_view(index);
        world[tile].seen = turn.round + 1;
        world[tile].has_pearl = (uint8_t)view->has_pearl;
        world[tile].pearl_wait = view->pearl_wait;
        world[tile].has_stranger = view->dragon != NOBODY && free_at[tile] == 0;
        for (int side = 0; side < 4; side++) {
            world[tile].closed[side] = !turn.window.open[index][side];
            world[beside[tile][side]].closed[(side + 2) % 4] = world[tile].closed[side];
        }
    }
    /* Nobody knows when another body will have passed. One that is out of sight soon is forgotten. */
    for (int tile = 0; tile < turn.width * turn.height; tile++)
        if (world[tile].has_stranger && turn.round + 1 - world[tile].seen < 4 && free_at[tile] == 0)
            free_at[tile] = STRANGER_STAYS;
}

/* The first of the coming moves that should find a pearl on the tile. */
static int pearl_at(int tile) {
    const memory *known = &world[tile];
    if (known->has_pearl) return 0;
    return !known->seen || known->pearl_wait < 0 ? NEVER : known->pearl_wait + 1 - (turn.round + 1 - known->seen);
}

#endif
