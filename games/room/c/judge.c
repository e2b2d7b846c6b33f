/* Plays as `plain` does, and each turn runs and times every rung on the same window.
 *
 * It logs "LOG bitply", the window as 49 letters, and for each rung its points and four counts. */
#define _POSIX_C_SOURCE 199309L
#include "ladder.h"
#include "most_room.h"

#include <time.h>

/* In the sandbox the clock advances a nanosecond for each point. */
static long long points_so_far(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* Every rung is called through a pointer from this one place, so none gains by being inlined. */
__attribute__((noinline)) static int timed(room_counter *volatile count, const bitply_window *window, int rooms[4]) {
    long long before = points_so_far();
    count(window, rooms);
    return (int)(points_so_far() - before);
}

static void count_nothing(const bitply_window *window, int rooms[4]) { (void)window, (void)rooms; }

static void count_by_every_rung(const bitply_window *window, int rooms[4]) {
    fputs("LOG bitply ", stdout);
    for (int tile = 0; tile < 49; tile++) {
        const uint8_t *open = window->open[tile];
        putchar('@' + (open[0] | open[1] << 1 | open[2] << 2 | open[3] << 3) + 32 * window->occupied[tile]);
    }
    int clock_and_call = timed(count_nothing, window, rooms);
    for (int rung = 0; rung < LADDER_RUNGS; rung++) {
        /* No count is this, so a rung that wrote nothing cannot pass on the last one's answer. */
        rooms[0] = rooms[1] = rooms[2] = rooms[3] = -2;
        int points = timed(LADDER[rung], window, rooms) - clock_and_call;
        printf(" %d %d %d %d %d", points, rooms[0], rooms[1], rooms[2], rooms[3]);
    }
    putchar('\n');
}

int main(void) { play_most_room(count_by_every_rung); }
