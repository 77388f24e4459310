#include "sight/box_shadow.h"

enum {
    ROWS_SEARCHED = 12,
    MOST_SHADOWS = 96
};

#define OVERLAP 0x1p-20 /* more than any rounding of a bearing or a height */

/* From the eye: `forward` is along the axis on which the box is further, and toward it. */
typedef struct offset {
    double forward, across;
} offset;

/* The bearings between two points, each as across over forward. */
typedef struct bearings {
    double first, last;
    offset first_end, last_end;
} bearings;

typedef struct box_view {
    const ray_query *ray;
    bool along_z;
    int way;                                  /* 1 or -1 */
    double near, far, left, right, low, high; /* of the box; the last two from the eye's height */
    bearings wanted;
    size_t count;
    bearings shadows[MOST_SHADOWS];
} box_view;

static offset offset_to(const box_view *view, double x, double z)
{
    double east = x - view->ray->from.x, south = z - view->ray->from.z;
    return view->along_z ? (offset){south * view->way, east} : (offset){east * view->way, south};
}

static bearings between_points(offset a, offset b)
{
    double one = a.across / a.forward, other = b.across / b.forward;
    return one <= other ? (bearings){one, other, a, b} : (bearings){other, one, b, a};
}

static bearings of_rectangle(double near, double far, double left, double right)
{
    return between_points((offset){left < 0 ? near : far, left},
                          (offset){right > 0 ? near : far, right});
}

/* Whether what is between two distances forward, and two heights, is as tall as the rays there.
 * None passes under the map. */
static bool spans_rays(const box_view *view, double near, double far, double bottom, double top)
{
    double least = near / view->far, most = MIN(far / view->near, 1), eye = view->ray->from.y;
    return (bottom <= 0 || bottom - eye < MIN(view->low * least, view->low * most) - OVERLAP) &&
           top - eye > MAX(view->high * least, view->high * most) + OVERLAP;
}

static void add_shadow(box_view *view, bearings shadow)
{
    if (view->count < MOST_SHADOWS)
        view->shadows[view->count++] = shadow;
}

/* Rays run forward and away from the eye's line, so they meet these before the box. */
static bool is_before_box(const box_view *view, double far, double left, double right)
{
    return far <= view->near || (view->left > 0 && right <= view->left) ||
           (view->right < 0 && left >= view->right);
}

static void add_column(box_view *view, const cached_chunk *cached, int32_t x, int32_t z)
{
    offset corner = offset_to(view, x, z);
    double near = corner.forward - (view->way < 0), left = corner.across;
    occluder_span span = cached_column(cached, x, z);
    if (!is_before_box(view, near + 1, left, left + 1))
        return;
    for (const occluder *solid = span.first; solid < span.end; solid++)
        if (effects_on_query(view->ray, solid) & STOPS_RAY &&
            spans_rays(view, near, near + 1, solid->core_low, solid->core_high)) {
            add_shadow(view, of_rectangle(near, near + 1, left, left + 1));
            return;
        }
    bool is_grounded = span.first < span.end && !is_box(span.first) &&
                       span.first->effects & STOPS_RAY && span.first->core_low <= 0;
    for (const piece_occluder *piece = cached_pieces(cached, x, z); piece;
         piece = piece_after(piece)) {
        double bottom = is_grounded && span.first->core_high >= piece->low ? 0 : piece->low;
        if (!(piece->effects & STOPS_RAY) || !spans_rays(view, near, near + 1, bottom, piece->high))
            continue;
        cm_line ends = line_ends(&piece->line);
        add_shadow(view, between_points(offset_to(view, ends.from.x, ends.from.z),
                                        offset_to(view, ends.to.x, ends.to.z)));
    }
}

/* Two shadows leave no gap if they overlap, or if what casts them meets at a point. */
static bool is_covered(const box_view *view)
{
    bearings done = {.last = view->wanted.first, .last_end = {-1, 0}};
    for (bool grown = true; grown && done.last <= view->wanted.last + OVERLAP;) {
        grown = false;
        for (const bearings *next = view->shadows; next < view->shadows + view->count; next++)
            if (next->last > done.last && (next->first < done.last - OVERLAP ||
                                           (next->first_end.forward == done.last_end.forward &&
                                            next->first_end.across == done.last_end.across))) {
                done = *next;
                grown = true;
            }
    }
    return done.last > view->wanted.last + OVERLAP;
}

static void aim_at(box_view *view, body_box box)
{
    cm_point eye = view->ray->from;
    cm_vertex middle = region_middle(box.region);
    view->along_z = fabs(middle.x - eye.x) - box.region.width / 2.0 <
                    fabs(middle.z - eye.z) - box.region.height / 2.0;
    view->way = (view->along_z ? middle.z < eye.z : middle.x < eye.x) ? -1 : 1;
    offset a = offset_to(view, box.region.x, box.region.z),
           b = offset_to(view, box.region.x + box.region.width, box.region.z + box.region.height);
    view->near = MIN(a.forward, b.forward), view->far = MAX(a.forward, b.forward);
    view->left = a.across, view->right = b.across;
    view->low = box.low - eye.y, view->high = box.high - eye.y;
    view->count = 0;
}

bool find_box_hidden(occluder_cache *cache, const ray_query *ray, body_box box, bool *hidden)
{
    box_view view;
    view.ray = ray;
    aim_at(&view, box);
    *hidden = false;
    if (view.near < 1 || view.far - view.near > ROWS_SEARCHED ||
        view.right - view.left > ROWS_SEARCHED)
        return true;
    view.wanted = of_rectangle(view.near, view.far, view.left, view.right);
    double ahead = view.along_z ? ray->from.z : ray->from.x,
           aside = view.along_z ? ray->from.x : ray->from.z;
    /* The row before the box, then those beside it, then those nearer the eye. */
    for (int turn = 0, depth = (int)(view.far - view.near);
         turn < depth + ROWS_SEARCHED && !*hidden; turn++) {
        int rows = turn <= depth ? -turn : turn - depth;
        double far = view.near - rows, near = far - 1;
        size_t had = view.count;
        if (near <= 0)
            continue;
        int32_t row = (int32_t)floor(ahead + view.way * (near + 0.5)),
                first = (int32_t)floor(
                    aside + MIN(view.wanted.first * near, view.wanted.first * far) - OVERLAP),
                last = (int32_t)floor(aside + MAX(view.wanted.last * near, view.wanted.last * far) +
                                      OVERLAP);
        for (int32_t across = first; across <= last; across++) {
            int32_t x = view.along_z ? across : row, z = view.along_z ? row : across;
            const cached_chunk *cached = cached_chunk_at(cache, x, z);
            if (!cached)
                return false;
            add_column(&view, cached, x, z);
        }
        *hidden = view.count > had && is_covered(&view);
    }
    return true;
}
