/* The judge's protocol: reading a dragon's turn, and answering it. */
#ifndef BITPLY_PROTOCOL_H
#define BITPLY_PROTOCOL_H

#include "bitply_room.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEAD_TILE = 24, NOBODY = -1 };
static const int STEP_X[4] = {0, 1, 0, -1}, STEP_Y[4] = {-1, 0, 1, 0};

typedef struct {
    int x, y;
    int has_pearl;
    int pearl_wait; /* rounds until a pearl may grow, or -1 if none ever does */
    int dragon;     /* whose segment lies here, or NOBODY */
    int is_head, is_ally;
    int facing;     /* a body segment faces the next one toward the head */
    int portals;    /* a bit for each side */
} tile_view;

typedef struct {
    int id, width, height, unit_limit;
    char team;
    int round, facing, length, unit_count;
    tile_view tiles[49];
    bitply_window window;
} turn_view;

/* A dragon has nothing more to do once its input ends. */
static const char *next_word(void) {
    static char word[32];
    if (scanf("%31s", word) != 1) exit(0);
    return word;
}

static int next_number(void) { return atoi(next_word()); }

static void skip_past(const char *label) {
    for (const char *word = next_word(); strcmp(word, label) != 0; word = next_word())
        if (strcmp(word, "ENDGAME") == 0) exit(0);
}

static int number_after(const char *label) {
    skip_past(label);
    return next_number();
}

static int next_side(void) {
    char letter = next_word()[0];
    return letter == 'E' ? 1 : letter == 'S' ? 2 : letter == 'W' ? 3 : 0;
}

static void read_start(turn_view *turn) {
    /* A write costs 2.5 million points, so a turn's output must leave in one. */
    static char buffer[1 << 12];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    turn->id = number_after("ID");
    skip_past("TEAM");
    turn->team = next_word()[0];
    turn->width = number_after("MAP");
    turn->height = next_number();
    turn->unit_limit = number_after("UNIT_LIMIT");
}

static void read_tiles(turn_view *turn) {
    for (int messages = number_after("NUM_MSGS"); messages > 0; messages--) next_word();
    const char *word = next_word();
    if (strcmp(word, "ECHOES") == 0)
        for (int skipped = 0; skipped < 6; skipped++) word = next_word();
    for (int index = 0; index < 49; index++) {
        tile_view tile = {.x = index == 0 ? atoi(word) : next_number(), .dragon = NOBODY};
        tile.y = next_number();
        tile.has_pearl = next_number();
        tile.pearl_wait = next_number();
        turn->tiles[index] = tile;
    }
}

static void read_bodies(turn_view *turn) {
    for (int segments = number_after("DRAGON_BODIES"); segments > 0; segments--) {
        int is_ally = next_word()[0] == turn->team;
        int dragon = next_number();
        int column = (next_number() - turn->tiles[0].x + turn->width) % turn->width;
        int row = (next_number() - turn->tiles[0].y + turn->height) % turn->height;
        int facing = next_side();
        int is_head = next_number();
        if (column < 0 || column > 6 || row < 0 || row > 6) continue;
        tile_view *tile = &turn->tiles[7 * row + column];
        tile->dragon = dragon, tile->is_ally = is_ally, tile->facing = facing, tile->is_head = is_head;
        turn->window.occupied[7 * row + column] = 1;
    }
}

/* An edge is "." when clear, "w" for kelp, and a number for a portal. */
static void set_side(turn_view *turn, int row, int column, int side, char edge) {
    if (row < 0 || row > 6 || column < 0 || column > 6) return;
    turn->window.open[7 * row + column][side] = edge == '.';
    turn->tiles[7 * row + column].portals |= (edge != '.' && edge != 'w') << side;
}

static void read_edges(turn_view *turn) {
    for (int index = 0; index < 56; index++) {
        char edge = next_word()[0];
        set_side(turn, index / 7, index % 7, 0, edge);
        set_side(turn, index / 7 - 1, index % 7, 2, edge);
    }
    for (int index = 0; index < 56; index++) {
        char edge = next_word()[0];
        set_side(turn, index / 8, index % 8, 3, edge);
        set_side(turn, index / 8, index % 8 - 1, 1, edge);
    }
}

static void read_turn(turn_view *turn) {
    memset(&turn->window, 0, sizeof turn->window);
    turn->round = number_after("ROUND");
    skip_past("DIR");
    turn->facing = next_side();
    turn->length = number_after("LENGTH");
    turn->unit_count = number_after("UNIT_COUNT");
    read_tiles(turn);
    read_bodies(turn);
    read_edges(turn);
}

static const char *const MOVES[4] = {"MOVE N", "MOVE E", "MOVE S", "MOVE W"};

static void send_action(const char *action) {
    printf("%s\nPROTOCOL 3\nENDTURN\n", action);
    fflush(stdout);
}

#endif
