#include "render/panel_prisms.h"
#include "map/pieces.h"
#include "view/awareness.h"

#define RAIL 0.06 /* metres thick, along the top of a lattice */
#define POST 0.09

/* What a piece meets at one of its ends. */
typedef struct piece_joint {
    double overrun; /* columns that it must go on, to close the outside of a corner */
    bool continues; /* in a straight line, in the same material */
} piece_joint;

static bool ends_at(cm_line line, cm_point at)
{
    return (line.from.x == at.x && line.from.z == at.z) || (line.to.x == at.x && line.to.z == at.z);
}

/* The overrun is half the other's thickness, times the tangent of half the angle between their
 * lines: as far as a mitre would go, unless the corner is sharper than a right angle. */
static void note_neighbour(const prism_set *set, const upright_prism *own, const piece *other,
                           piece_joint joints[2])
{
    cm_line line = line_ends(&other->line);
    bool meets[2] = {ends_at(line, own->from), ends_at(line, own->to)};
    if (meets[0] == meets[1])
        return;
    cm_point way = way_between(own->from, own->to);
    cm_point theirs = way_between(vertex_point(line.from), vertex_point(line.to));
    double tangent = fabs(dot(turned_right(way), theirs)) / (1 + fabs(dot(way, theirs)));
    piece_joint *joint = &joints[meets[1]];
    if (finish_of(other->material) != FINISH_LATTICE)
        joint->overrun = MAX(joint->overrun, half_thickness(set, other->thickness) * tangent);
    joint->continues |= tangent < 1e-6 && other->material == own->material;
}

static void find_joints(const prism_set *set, const piece *own, const upright_prism *prism,
                        piece_joint joints[2])
{
    cm_region home = {own->home.x, own->home.z, 1, 1};
    for (pieces near = pieces_touching(set->grid->map, home, PANEL_PIECES); next_piece(&near);)
        if (piece_overlaps(&near.found, own->bottom, own->top))
            note_neighbour(set, prism, &near.found, joints);
}

/* A sheet under a rail, with no thickness but what a section needs. There is a post where the run
 * ends or turns, and at each side of a column along the axis that it runs more along. */
static void add_lattice(prism_set *set, upright_prism sheet, const piece_joint joints[2])
{
    cm_point ends[2] = {sheet.from, sheet.to}, way = way_between(sheet.from, sheet.to);
    upright_prism bar = sheet;
    double bold = set->overhead ? 2 : 1; /* the rail and posts are then all that shows */
    sheet.half = set->grid->cut_side < 0 ? 0 : half_thickness(set, 0);
    add_prism(set, sheet);
    bar.finish = FINISH_OPAQUE;
    bar.half = half_thickness(set, POST) * bold;
    bar.wear = 1;
    for (int end = 0; set->detailed && end < 2; end++) {
        double along = fabs(way.x) >= fabs(way.z) ? ends[end].x : ends[end].z;
        bar.from = moved(ends[end], way, -bar.half);
        bar.to = moved(ends[end], way, bar.half);
        if (!joints[end].continues || along == floor(along))
            add_prism(set, bar);
    }
    double top = MIN(bar.top, set->grid->ceiling / set->grid->y_scale);
    bar.from = ends[0];
    bar.to = ends[1];
    bar.half = half_thickness(set, RAIL) * bold;
    bar.wear = sheet.wear;
    bar.bottom = MAX(bar.bottom, top - RAIL);
    add_prism(set, bar);
}

static void add_piece(prism_set *set, const piece *piece, bool remembered)
{
    cm_line ends = line_ends(&piece->line);
    const cm_material *material = piece->material;
    upright_prism prism = {vertex_point(ends.from),
                           vertex_point(ends.to),
                           half_thickness(set, piece->thickness),
                           piece->bottom,
                           piece->top,
                           material,
                           finish_of(material),
                           .wear = (float)wear_of(material, piece->integrity),
                           .remembered = remembered};
    piece_joint joints[2] = {0};
    if (set->detailed)
        find_joints(set, piece, &prism, joints);
    if (prism.finish == FINISH_LATTICE) {
        add_lattice(set, prism, joints);
        return;
    }
    cm_point way = way_between(prism.from, prism.to);
    prism.from = moved(prism.from, way, -joints[0].overrun);
    prism.to = moved(prism.to, way, joints[1].overrun);
    add_prism(set, prism);
}

void add_panel_prisms(prism_set *set)
{
    const lod_grid *grid = set->grid;
    for (pieces near = pieces_touching(grid->map, grid->region, PANEL_PIECES);
         !set->failed && next_piece_in(&near);)
        add_piece(set, &near.found, is_piece_remembered(&near));
}
