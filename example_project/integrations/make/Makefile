OUT := build/shaders
OBJECTS := build/main.o build/shaders.o
CPPFLAGS += -MMD -MP -I$(OUT)/include

build/game: $(OBJECTS)
	$(CC) $(LDFLAGS) -o $@ $^

build/%.o: %.c
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

build/shaders.o: $(OUT)/src/game.c
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

# The stamp is an empty makefile. Make brings it up to date first, then starts again and reads the headers' new times.
build/shaders.stamp: Makefile
	shaderpipe build -o $(OUT) --stamp $@ --depfile build/shaders.deps

ifneq ($(MAKECMDGOALS),clean)
include build/shaders.stamp
-include build/shaders.deps $(OBJECTS:.o=.d)
endif

.PHONY: clean
clean:
	rm -rf build
