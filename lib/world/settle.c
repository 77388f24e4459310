#include "world/settle.h"
#include "world/breach.h"
#include "world/collapse.h"
#include "world/fire.h"
#include "world/follow.h"
#include "world/refit.h"

cm_status edit_settle(edit *edit)
{
    TRY(refuse_collisions(edit));
    TRY(collapse_after(edit));
    TRY(refit_doors(edit));
    TRY(cut_links(edit));
    TRY(follow_layers(edit));
    TRY(smother_flames(edit));
    TRY(breach_walls(edit));
    return edit_close_step(edit);
}
