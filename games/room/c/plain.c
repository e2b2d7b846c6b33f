/* Takes the move with most room, counted by a queue. */
#include "ladder.h"
#include "most_room.h"

int main(void) { play_most_room(rooms_by_array_queue); }
