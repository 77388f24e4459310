# make bench [ONLY='NAME...']    tests/bench/NAME.sh, NAME.c or NAME.cpp; see tests/bench/run

BENCH_SCRIPTS := $(call only,$(wildcard tests/bench/*.sh))
BENCH_PROGRAMS := $(addprefix $(BUILD)/,$(basename $(call only,$(wildcard tests/bench/*.c tests/bench/*.cpp))))

.PHONY: bench

bench: all $(BENCH_PROGRAMS)
	@BUILD='$(BUILD)' DATA='$(DATA_PATH)' tests/bench/run $(BENCH_SCRIPTS) $(BENCH_PROGRAMS)

# A benchmark names its peer's library here: $(BUILD)/tests/bench/NAME: PEER := -lpeer
$(BUILD)/tests/bench/grids: PEER := -ltcod
$(addprefix $(BUILD)/tests/bench/,fog grids large_walkers panels sight_scale tall_columns threats): \
		$(call objects,tests/support/random.c tests/support/text_commits.c tests/support/town.c)
$(BUILD)/tests/bench/town_looks: PEER := -ltcod
$(BUILD)/tests/bench/town_looks: $(call objects,tests/support/town.c tests/support/random.c)

$(BUILD)/tests/bench/%: tests/bench/%.c $(STATIC)
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(PEER) $(LIBS)

$(BUILD)/tests/bench/%: tests/bench/%.cpp $(STATIC)
	@mkdir -p $(@D)
	$(CXX) $(ALL_CPPFLAGS) -pthread -Wall -Wextra $(CFLAGS) $(LDFLAGS) -o $@ $^ $(PEER) $(LIBS)

# These give their peer the library's own steps, so they need the inner functions.
$(addprefix $(BUILD)/tests/bench/,town_routes live_routes modes): $(BUILD)/%: $(BUILD)/obj/%.o \
		$(call objects,tests/peers/town_trips.c tests/peers/town_game.c tests/support/town.c \
		tests/support/random.c tests/support/text_commits.c) \
		$(BUILD)/obj/tests/support/boost_graph.o $(LIB_OBJECTS)
	@mkdir -p $(@D)
	$(CXX) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/obj/%.o: %.cpp
	@mkdir -p $(@D)
	$(CXX) -DNDEBUG -Ilib/include -Wall -Wextra $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/tests/bench/breach_routes: $(call objects,tests/bench/breach_routes.c tests/support/town.c) \
		$(BUILD)/obj/tests/peers/recast_tiles.o $(STATIC)
	@mkdir -p $(@D)
	$(CXX) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ -lDetourTileCache -lDetour -lRecast $(LIBS)

EMBREE_SCENE := $(call objects,tests/peers/embree_scene.c)

$(BUILD)/tests/bench/town_rays $(BUILD)/tests/bench/weapons: $(BUILD)/%: $(BUILD)/obj/%.o \
		$(call objects,tests/support/town.c tests/support/random.c tests/support/text_commits.c) \
		$(EMBREE_SCENE) $(STATIC)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ -lembree3 $(LIBS)

# Whole programs, which ray_batch.sh and mesh.sh run.
bench: $(if $(filter %/mesh.sh,$(BENCH_SCRIPTS)),$(BUILD)/tests/peers/write_town)
bench: $(if $(filter %/ray_batch.sh,$(BENCH_SCRIPTS)),$(BUILD)/tests/peers/embree_batch \
		$(BUILD)/tests/peers/write_town)

$(BUILD)/tests/peers/embree_batch: PEER := -lembree3
$(BUILD)/tests/peers/embree_batch: $(EMBREE_SCENE)
$(BUILD)/tests/peers/write_town: $(call objects,tests/support/town.c tests/support/random.c)

$(BUILD)/tests/peers/%: $(BUILD)/obj/tests/peers/%.o $(STATIC)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(STATIC) $(PEER) $(LIBS)
