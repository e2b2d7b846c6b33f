/* Takes the move with most room, counted by bitply's kernel. It plays the same games as `plain`. */
#include "bitply_room.h"
#include "most_room.h"

int main(void) { play_most_room(bitply_rooms); }
