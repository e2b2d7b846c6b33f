/* Looks ahead along its own moves, counting the room at the end of every line. It eats, keeps away
 * from other heads, and remembers the map that it has seen. */
#include "bitply_room.h"
#include "world.h"

enum {
    DEPTH = 8, /* at most 3^8 lines, of a few thousand points each, which is well inside the allowance */
    RADIUS = DEPTH + 3,
    SIDE = 2 * RADIUS + 1,
    WALKS = 48,
    WALK_MARGIN = 40,
    MOST_WALK = 240,
    RETREATS = 24,
    PATIENCE = 24,
    STARVING_ROUND = 150,
    FEAST_ROUND = 300,

    /* Worths. A pearl eaten at once is the unit. */
    PEARL = 1000,
    DEATH = -40000,
    PORTAL = -15000, /* the far end is unknown, so it is a last resort */
    TRAPPED = -24000,
    DOOMED = -45000,
    CRAMPED = -3000,
    AMPLE_ROOM = 14,
    FOR_MISSING_ROOM = -70,
    BESIDE_HEAD = -1500,
    BESIDE_BODY = -60,
    BESIDE_QUEEN = -900, /* her own team is what most often shuts her in */
};

/* What a pearl is worth this turn. */
static int appetite;

/* The near future, on a flat copy of the tiles around the head */

static struct {
    uint8_t open[SIDE * SIDE][4];
    uint8_t occupied[SIDE * SIDE]; /* as it will be when a line ends */
    int free_at[SIDE * SIDE], pearl_at[SIDE * SIDE], danger[SIDE * SIDE];
} area;

enum { CENTRE = RADIUS * SIDE + RADIUS };
static const int AREA_STEP[4] = {-SIDE, 1, SIDE, -1};

static void copy_area(void) {
    const tile_view *head = &turn.tiles[HEAD_TILE];
    for (int place = 0; place < SIDE * SIDE; place++) {
        int tile = tile_at(head->x + place % SIDE - RADIUS, head->y + place / SIDE - RADIUS);
        for (int side = 0; side < 4; side++) area.open[place][side] = !world[tile].closed[side];
        area.free_at[place] = free_at[tile];
        area.occupied[place] = free_at[tile] > DEPTH + 2;
        area.pearl_at[place] = pearl_at(tile);
        area.danger[place] = 0;
    }
    /* Another dragon may ram a tile beside its head, or shut off one a little further away. */
    for (int index = 0; index < 49; index++) {
        const tile_view *view = &turn.tiles[index];
        if (view->dragon == NOBODY || view->dragon == turn.id) continue;
        int worth = view->is_head ? BESIDE_HEAD : BESIDE_BODY;
        if (view->is_ally && is_queen(view->dragon)) worth += BESIDE_QUEEN;
        int other = CENTRE + (index / 7 - 3) * SIDE + index % 7 - 3;
        for (int dy = -5; dy <= 5; dy++)
            for (int dx = -5; dx <= 5; dx++) {
                int distance = abs(dx) + abs(dy);
                if (distance >= 1 && distance <= 5) area.danger[other + dy * SIDE + dx] += worth / (2 * distance);
            }
    }
}

static int worth_of_room(int place) {
    bitply_window window;
    for (int row = 0; row < 7; row++) {
        int first = place + (row - 3) * SIDE - 3;
        memcpy(window.occupied + 7 * row, area.occupied + first, 7);
        memcpy(window.open[7 * row], area.open[first], 28);
    }
    int rooms[4], most = -1;
    bitply_rooms(&window, rooms);
    for (int side = 0; side < 4; side++)
        if (rooms[side] > most) most = rooms[side];
    return most < AMPLE_ROOM ? FOR_MISSING_ROOM * (AMPLE_ROOM - most) : 0;
}

/* The worth of the best line whose `move`th move, counted from 1, leaves `from` by `side`. */
static int worth_of_move(int from, int side, int move, int eaten) {
    int place = from + AREA_STEP[side];
    if (!area.open[from][side] || area.free_at[place] > move - eaten) return DEATH - DEATH * (move - 1) / (2 * DEPTH);

    const int was_free_at = area.free_at[place], was_pearl_at = area.pearl_at[place], eats = was_pearl_at <= move;
    const uint8_t was_occupied = area.occupied[place];
    area.free_at[place] = move + turn.length + 1;
    area.occupied[place] = area.free_at[place] + eaten > DEPTH + 2;
    area.pearl_at[place] = NEVER;
    int best = DEATH;
    if (move == DEPTH) best = worth_of_room(place);
    else
        for (int turning = 3; turning <= 5; turning++) {
            int worth = worth_of_move(place, (side + turning) % 4, move + 1, eaten + eats);
            if (worth > best) best = worth;
        }
    area.free_at[place] = was_free_at, area.pearl_at[place] = was_pearl_at, area.occupied[place] = was_occupied;
    return best + eats * appetite * 4 / (move + 3) + area.danger[place] / move;
}

/* The far future, on the remembered map */

/* How near a tile is to food, or to somewhere new. Bait that the dragon keeps refusing loses its pull. */
static int worth_of_lure(int start) {
    static int queue[MOST_TILES], moves[MOST_TILES];
    memset(moves, 0, sizeof moves);
    int size = 1, lure = 0, source = start;
    queue[0] = start, moves[start] = 1;
    for (int next = 0; next < size; next++) {
        int tile = queue[next], move = moves[tile];
        int worth = pearl_at(tile) <= move ? 4 * appetite : world[tile].seen ? 0 : appetite;
        if (worth / (move + 6) > lure && world[tile].chased < PATIENCE) lure = worth / (move + 6), source = tile;
        for (int side = 0; side < 4; side++) {
            int onward = beside[tile][side];
            if (world[tile].closed[side] || moves[onward] || free_at[onward] > move + 1) continue;
            moves[onward] = move + 1;
            queue[size++] = onward;
        }
    }
    world[source].chased += moves[source] <= DEPTH;
    return lure;
}

static unsigned random_below(unsigned bound) {
    static uint32_t state;
    state = state * 1664525 + 1013904223;
    return (state >> 16) * bound >> 16;
}

/* How many of `wanted` moves a random walk survives, backing out of a few dead ends. It keeps to
 * tiles that have been seen, as an unseen one may be the end of a trap; reaching one counts half,
 * unless the dragon has found so little food that it must take the risk. */
static int walk(int start, int facing, int wanted) {
    static struct { int tile, facing, first_turn, tried, eaten, was_free_at; } steps[MOST_WALK + 1];
    const int is_starving = turn.length < 6 && turn.round > STARVING_ROUND;
    int move = 0, best = 0, retreats = RETREATS, tile = start, eaten = 0;
    while (move < wanted && retreats > 0) {
        if (tile != NOBODY) {
            move++;
            eaten += free_at[tile] == 0 && pearl_at(tile) <= move;
            steps[move].tile = tile, steps[move].facing = facing, steps[move].eaten = eaten;
            steps[move].first_turn = (int)random_below(3), steps[move].tried = 0;
            steps[move].was_free_at = free_at[tile];
            free_at[tile] = move + turn.length + 1;
            if (move > best) best = move;
        }
        const int here = steps[move].tile, hope = is_starving ? wanted : (move + wanted) / 2;
        tile = NOBODY, eaten = steps[move].eaten;
        while (tile == NOBODY && steps[move].tried < 3) {
            facing = (steps[move].facing + 3 + (steps[move].first_turn + steps[move].tried++) % 3) % 4;
            int onward = beside[here][facing];
            if (world[here].closed[facing] || free_at[onward] > move + 1 - eaten) continue;
            if (world[onward].seen) tile = onward;
            else if (best < hope) best = hope;
        }
        if (tile == NOBODY) {
            free_at[here] = steps[move].was_free_at;
            retreats = --move == 0 ? 0 : retreats - 1;
        }
    }
    for (; move > 0; move--) free_at[steps[move].tile] = steps[move].was_free_at;
    return best;
}

/* A dragon that can outlast its own length can go on following its tail. The more walks do, the safer. */
static int worth_of_survival(int start, int facing) {
    int wanted = turn.length + WALK_MARGIN < MOST_WALK ? turn.length + WALK_MARGIN : MOST_WALK;
    int best = 0, total = 0;
    for (int number = 0; number < WALKS; number++) {
        int moves = walk(start, facing, wanted);
        total += moves;
        if (moves > best) best = moves;
    }
    return TRAPPED * (wanted - best) / wanted + CRAMPED * (wanted - total / WALKS) / wanted;
}

/* Length counts only at the end, and until then it is a risk. So the dragon grows on a schedule. */
static int choose_appetite(void) {
    int is_on_schedule = turn.length >= (is_queen(turn.id) ? 8 + turn.round / 20 : 4 + turn.round / 100);
    return is_on_schedule && !(is_queen(turn.id) && turn.round >= FEAST_ROUND) ? -PEARL / 4 : PEARL;
}

static const char *choose_action(void) {
    appetite = choose_appetite();
    int best = turn.facing, most = 4 * DEATH;
    for (int side = 0; side < 4; side++) {
        int tile = beside[tile_of_view(HEAD_TILE)][side], worth = 3 * DEATH;
        if (turn.tiles[HEAD_TILE].portals >> side & 1) {
            if (side != (turn.facing + 2) % 4) worth = PORTAL;
        } else if (turn.window.open[HEAD_TILE][side] && free_at[tile] <= 1) {
            worth = worth_of_move(CENTRE, side, 1, 0) + worth_of_survival(tile, side) + worth_of_lure(tile);
        }
        if (worth > most) best = side, most = worth;
    }
    /* A split is the one way to stand still, while whatever is in the way moves on. */
    int can_split = turn.length >= 4 && turn.unit_count < turn.unit_limit;
    return most < DOOMED && can_split ? "SPLIT 2" : MOVES[best];
}

int main(void) {
    read_start(&turn);
    if (turn.width < 1 || turn.height < 1 || turn.width > 64 || turn.height > 64) {
        fputs("deep: a map's sides must be 1 to 64\n", stderr);
        return 2;
    }
    find_neighbours();
    for (;;) {
        read_turn(&turn);
        remember();
        copy_area();
        send_action(choose_action());
    }
}
