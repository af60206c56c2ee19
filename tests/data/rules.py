"""Each family's rule, stated plainly on one unpadded grid (a list of rows).

Nothing here comes from the package. A rule asserts that its input leaves no choice open.
"""

from collections import Counter

BLACK, BLUE, GREEN, YELLOW, GREY, AZURE = 0, 1, 3, 4, 5, 8
SIDES = [(-1, 0), (1, 0), (0, -1), (0, 1)]
AROUND = [*SIDES, (-1, -1), (-1, 1), (1, -1), (1, 1)]


def cells(grid):
    return {(y, x): colour for y, row in enumerate(grid) for x, colour in enumerate(row)}


def repaint(grid, changes):
    return [[changes.get((y, x), old) for x, old in enumerate(row)] for y, row in enumerate(grid)]


def columns(grid):
    return [list(column) for column in zip(*grid, strict=True)]


def neighbours(place, steps):
    return [(place[0] + down, place[1] + right) for down, right in steps]


def groups(places, steps):
    """Split places into connected sets."""
    left, found = set(places), []
    while left:
        group = [left.pop()]
        for place in group:
            touching = left.intersection(neighbours(place, steps))
            left -= touching
            group.extend(touching)
        found.append(group)
    return found


def objects(grid):
    """The objects, which are the same whether or not corners or colours are taken to connect."""
    colours = cells(grid)
    coloured = [place for place in colours if colours[place] != BLACK]
    found = groups(coloured, SIDES)
    assert len(found) == len(groups(coloured, AROUND))
    assert all(len({colours[place] for place in group}) == 1 for group in found)
    return found


def bounding_box(grid, wanted):
    ys, xs = zip(*(place for place, colour in cells(grid).items() if wanted(colour)), strict=True)
    return [row[min(xs) : max(xs) + 1] for row in grid[min(ys) : max(ys) + 1]]


def permute_colours(grid):
    new = {0: 0, 1: 5, 5: 8, 8: 1, 2: 6, 6: 9, 9: 2, 3: 4, 4: 7, 7: 3}
    return [[new[colour] for colour in row] for row in grid]


def paint_by_corner(grid):
    return [[grid[0][0] if colour == GREY else colour for colour in row] for row in grid]


def paint_by_row(grid):
    return [[row[0] if colour == GREY else colour for colour in row] for row in grid]


def slide(grid):
    return [[BLACK] * len(grid[0])] + [[BLACK, BLACK, *row[:-2]] for row in grid[:-1]]


def mirror(grid):
    return [row[::-1] for row in grid]


def rotate(grid):
    return columns(grid[::-1])


def gravity(grid):
    return columns([sorted(column, key=lambda c: c != BLACK) for column in columns(grid)])


def unfold(grid):
    return grid + grid[::-1]


def repair_symmetry(grid):
    repaired = {}
    for y, x in cells(grid):
        images = {grid[y][x], grid[-1 - y][x], grid[y][-1 - x], grid[-1 - y][-1 - x]}
        (repaired[y, x],) = images - {BLACK}
    return repaint(grid, repaired)


def extend_pattern(grid):
    shown = [column for column in columns(grid) if BLACK not in column]
    periods = [p for p in range(1, len(shown) // 2 + 1) if shown[p:] == shown[:-p]]
    answers = [columns([shown[x % p] for x in range(len(grid[0]))]) for p in periods]
    assert all(answer == answers[0] for answer in answers)
    return answers[0]


def fill_enclosed(grid):
    colours, filled = cells(grid), {}
    for region in groups([place for place in colours if colours[place] == BLACK], SIDES):
        if all(beside in colours for place in region for beside in neighbours(place, SIDES)):
            filled.update(dict.fromkeys(region, YELLOW))
    return repaint(grid, filled)


def connect_dots(grid):
    colours, level, upright = cells(grid), {}, {}
    for colour in set(colours.values()) - {BLACK}:
        (top, left), (bottom, right) = [place for place in colours if colours[place] == colour]
        if top == bottom:
            level.update({(top, x): colour for x in range(left, right)})
        if left == right:
            upright.update({(y, left): colour for y in range(top, bottom)})
    return repaint(grid, level | upright)


def cast_rays(grid):
    rays = {}
    for (y, x), colour in cells(grid).items():
        if colour not in (BLACK, GREY):
            for below in range(y + 1, len(grid)):
                if grid[below][x] != BLACK:
                    break
                rays[below, x] = colour
    return repaint(grid, rays)


def denoise(grid):
    colours = cells(grid)
    lone = [p for p in colours if colours[p] not in map(colours.get, neighbours(p, SIDES))]
    return repaint(grid, dict.fromkeys(lone, BLACK))


def outline(grid):
    inside = {place for group in objects(grid) for place in group}
    around = {beside for place in inside for beside in neighbours(place, AROUND)}
    return repaint(grid, dict.fromkeys(around - inside, AZURE))


def hollow(grid):
    solid = {place for group in objects(grid) for place in group}
    buried = [place for place in solid if solid.issuperset(neighbours(place, AROUND))]
    return repaint(grid, dict.fromkeys(buried, BLACK))


def keep_largest(grid):
    found = objects(grid)
    most = max(map(len, found))
    return repaint(grid, {place: BLACK for group in found if len(group) < most for place in group})


def commonest_colour(grid):
    counts = Counter(colour for row in grid for colour in row if colour != BLACK)
    (winner,) = [colour for colour in counts if counts[colour] == max(counts.values())]
    return [[winner]]


def count_objects(grid):
    count = len(objects(grid))
    assert count <= 9
    tally = [BLUE] * count + [BLACK] * (9 - count)
    return [tally[:3], tally[3:6], tally[6:]]


def upscale(grid):
    return [[colour for colour in row for _ in range(2)] for row in grid for _ in range(2)]


def downscale(grid):
    assert len(grid) % 3 == len(grid[0]) % 3 == 0
    assert all(colour == grid[y - y % 3][x - x % 3] for (y, x), colour in cells(grid).items())
    return [row[::3] for row in grid[::3]]


def crop_object(grid):
    return bounding_box(grid, lambda colour: colour != BLACK)


def crop_frame(grid):
    framed = bounding_box(grid, lambda colour: colour == AZURE)
    return [row[1:-1] for row in framed[1:-1]]


def compare_halves(grid):
    answer = []
    for row in grid:
        line = row.index(GREY)
        overlaid = zip(row[:line], row[line + 1 :], strict=True)
        answer.append([GREEN if (a == BLACK) != (b == BLACK) else BLACK for a, b in overlaid])
    return answer
