#include "render/camera.h"

/* By its series, since libm's last bits differ between machines. Right angles are exact. */
static double sine(double degrees)
{
    degrees = remainder(degrees, 360);
    if (fabs(degrees) > 90)
        degrees = copysign(180, degrees) - degrees;
    if (fabs(degrees) == 90)
        return degrees / 90;
    double angle = degrees * (M_PI / 180), term = angle, sum = angle;
    for (int power = 3; power < 24; power += 2) {
        term *= -angle * angle / (power * (power - 1));
        sum += term;
    }
    return sum;
}

cm_point unit_vector(cm_point way)
{
    double length = sqrt(dot(way, way));
    return length > 0 ? moved((cm_point){0}, way, 1 / length) : way;
}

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
