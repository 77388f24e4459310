#include "render/camera.h"

cm_point compass_vector(double degrees)
{
    degrees = remainder(degrees, 360);
    return (cm_point){sine(degrees), 0, -sine(90 - degrees)};
}

camera camera_at(cm_point origin, double bearing, double pitch)
{
    cm_point back = compass_vector(bearing);
    double up = sine(pitch), level = sine(90 - pitch);
    return (camera){.right = {back.z, 0, -back.x},
                    .down = {back.x * up, -level, back.z * up},
                    .toward = {back.x * level, up, back.z * level},
                    .origin = origin,
                    .scale = 1};
}
