/* The simplest policy that counts room. */
#ifndef BITPLY_MOST_ROOM_H
#define BITPLY_MOST_ROOM_H

#include "protocol.h"

/* The move with most room. A tie goes to straight on, and then clockwise. */
static int most_room(const int rooms[4], int facing) {
    int best = facing;
    for (int turns = 1; turns < 4; turns++)
        if (rooms[(facing + turns) % 4] > rooms[best]) best = (facing + turns) % 4;
    return best;
}

/* Plays a dragon's whole life. */
static void play_most_room(void (*count)(const bitply_window *window, int rooms[4])) {
    static turn_view turn;
    read_start(&turn);
    for (;;) {
        int rooms[4];
        read_turn(&turn);
        count(&turn.window, rooms);
        send_action(MOVES[most_room(rooms, turn.facing)]);
    }
}

#endif
