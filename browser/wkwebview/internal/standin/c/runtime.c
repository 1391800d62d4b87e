// As much of libobjc, the blocks runtime and the run loop as the engine uses. It aborts over misuse.
#define _GNU_SOURCE
#include "standin.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REQUIRE(holds, ...) ((holds) ? (void)0 : (fprintf(stderr, "stand-in: " __VA_ARGS__), fputc('\n', stderr), abort()))

// On amd64, the address of a large result comes first, and moves the selector one register on.
#if defined(__x86_64__)
__asm__(".text\n.globl objc_msgSend, objc_msgSendSuper2, objc_msgSend_stret, objc_msgSendSuper2_stret\n"
        "objc_msgSend: jmp *8(%rsi)\n"
        "objc_msgSend_stret: jmp *8(%rdx)\n"
        "objc_msgSendSuper2: objc_msgSendSuper2_stret: ud2\n");
#else
__asm__(".text\n.balign 4\n.globl objc_msgSend, objc_msgSendSuper2\n"
        "objc_msgSend: ldr x16, [x1, #8]\nbr x16\n"
        "objc_msgSendSuper2: brk #0\n");
#endif

// This library is preloaded, and is each of Apple's.
void *dlopen(cstr path, int mode) {
  static cstr frameworks[] = {"AppKit", "WebKit", "CoreGraphics", "Carbon", "Network", NULL};
  bool known = !strcmp(path, "/usr/lib/libobjc.A.dylib");
  for (cstr *name = frameworks; *name; name++) {
    char wanted[128];
    snprintf(wanted, sizeof wanted, "/System/Library/Frameworks/%s.framework/%s", *name, *name);
    known |= !strcmp(path, wanted);
  }
  REQUIRE(known, "there is no library %s", path);
  return ((void *(*)(cstr, int))dlsym(RTLD_NEXT, "dlopen"))(NULL, mode);
}

// The transcript: every value that crossed on this thread, in order, as hex.

static __thread char transcript[1 << 16];
static __thread size_t written;
static __thread unsigned seed = 1;

void note(const void *value, size_t size) {
  if (written + 2 * size + 2 > sizeof transcript) return;
  for (size_t i = 0; i < size; i++) written += sprintf(transcript + written, "%02x", ((const unsigned char *)value)[i]);
  written += sprintf(transcript + written, " ");
}

void note_text(cstr text) { note(text, strlen(text)); }

// With bit 6 of each byte clear, any float is finite. With bit 0 set, no pointer or count is zero.
void give(void *value, size_t size) {
  for (size_t i = 0; i < size; i++) ((unsigned char *)value)[i] = (rand_r(&seed) & 0xbf) | 1;
  note(value, size);
}

void give_bool(bool *value) {
  *value = rand_r(&seed) & 4;
  note(value, 1);
}

void give_text(cstr *text) { note_text(*text = "Zoë 世界"); }

cstr standin_transcript(void) {
  transcript[written] = 0;
  written = 0;
  return transcript;
}

// Classes and methods

SEL sel_registerName(cstr name) {
  for (SEL each = selectors; each->name; each++)
    if (!strcmp(each->name, name)) return each;
  static struct selector unknown;
  return &unknown;
}

Class objc_getClass(cstr name) {
  for (cstr *each = classes; *each; each++)
    if (!strcmp(*each, name)) return each;
  return NULL;
}

Class objc_allocateClassPair(Class super, cstr name, size_t extra) {
  REQUIRE(super && !extra, "%s has no superclass", name);
  cstr *last = classes;
  while (*last) last++;
  *last = strdup(name);
  return last;
}

void objc_registerClassPair(Class class) { REQUIRE(class, "there is no class to register"); }

bool class_addMethod(Class class, SEL selector, void *imp, cstr types) {
  REQUIRE(selector->name, "%s is given a method that is not in the table", *(cstr *)class);
  REQUIRE(!strcmp(types, selector->types), "%s is encoded as %s, not %s", selector->name, types, selector->types);
  selector->added = imp;
  return true;
}

SEL class_getInstanceMethod(Class class, SEL selector) { return class && selector->name ? selector : NULL; }
SEL class_getClassMethod(Class class, SEL selector) { return class_getInstanceMethod(class, selector); }

void *method_setImplementation(SEL method, void *imp) {
  void *former = method->imp;
  method->imp = imp;
  return former;
}

void standin_tell(cstr name) {
  SEL selector = sel_registerName(name);
  REQUIRE(selector->added, "no class has %s", name);
  selector->tell(selector);
}

// purego looks these up as it starts.
#define UNUSED(name) void name(void) { REQUIRE(false, #name " was called"); }
UNUSED(object_getClass) UNUSED(object_getIvar) UNUSED(object_setIvar)
UNUSED(objc_getProtocol) UNUSED(objc_allocateProtocol) UNUSED(objc_registerProtocol)
UNUSED(class_getSuperclass) UNUSED(class_getInstanceVariable) UNUSED(class_getInstanceSize)
UNUSED(class_addIvar) UNUSED(class_addProtocol) UNUSED(ivar_getOffset) UNUSED(ivar_getName)
UNUSED(protocol_getName) UNUSED(protocol_isEqual) UNUSED(protocol_addMethodDescription)
UNUSED(protocol_copyMethodDescriptionList) UNUSED(protocol_copyProtocolList) UNUSED(protocol_copyPropertyList2)
UNUSED(protocol_addProtocol) UNUSED(protocol_addProperty) UNUSED(property_getName) UNUSED(property_getAttributes)

// Autorelease pools, which must end on their own thread, innermost first.

static __thread char pools[256];
static __thread int depth;

void *objc_autoreleasePoolPush(void) { return &pools[depth++]; }
void objc_autoreleasePoolPop(void *pool) { REQUIRE(pool == &pools[--depth], "a pool ends out of turn"); }
i32 standin_pools(void) { return depth; }

// Blocks. The low bits of a heap block's flags count its references.

enum { ON_HEAP = 1 << 24, HAS_HELPERS = 1 << 25, HAS_SIGNATURE = 1 << 30, REFERENCES = 0xffff };
static _Atomic i32 heap_blocks;

block _Block_copy(block given) {
  REQUIRE(given->descriptor, "a block is copied after its end");
  if (!(given->flags & ON_HEAP)) {
    block copy = memcpy(malloc(given->descriptor->size), given, given->descriptor->size);
    copy->flags = (copy->flags & ~REFERENCES) | ON_HEAP;
    if (copy->flags & HAS_HELPERS && copy->descriptor->copy) copy->descriptor->copy(copy, given);
    heap_blocks++;
    given = copy;
  }
  given->flags++;
  return given;
}

// The memory is kept, so that a later use finds a spoilt block, and never another.
void _Block_release(block given) {
  REQUIRE(given->flags & ON_HEAP, "a block is released that was never copied, or too often");
  if (--given->flags & REFERENCES) return;
  if (given->flags & HAS_HELPERS) given->descriptor->dispose(given);
  heap_blocks--;
  spoil(given);
}

i32 standin_blocks(void) { return heap_blocks; }

struct block on_stack(void *invoke) {
  static descriptor plain = {.size = sizeof(struct block)};
  return (struct block){.invoke = invoke, .descriptor = &plain};
}

void spoil(block given) { explicit_bzero(given, sizeof *given); }

static __thread block kept;
static __thread void (*call_kept)(block);

void keep(block given, cstr signature, void (*call)(block)) {
  REQUIRE(given->flags & HAS_SIGNATURE, "a block has no signature");
  REQUIRE(!strcmp(given->descriptor->signature, signature), "a block is encoded as %s, not %s", given->descriptor->signature, signature);
  kept = _Block_copy(given);
  call_kept = call;
}

void standin_complete(void) {
  if (!kept) return;
  block done = kept;
  kept = NULL;
  call_kept(done);
  _Block_release(done);
}

// The run loop. Each job is one write to a pipe.

static int jobs[2];
struct job { id target; SEL action; id argument; };

static void perform_on_main_thread(id target, SEL, SEL action, id argument, bool wait) {
  struct job job = {target, action, argument};
  REQUIRE(action->added && !wait && write(jobs[1], &job, sizeof job) == sizeof job, "a job cannot be posted");
}

static void run(id, SEL) {
  REQUIRE(gettid() == getpid(), "the application runs off the main thread");
  for (struct job job; read(jobs[0], &job, sizeof job) == sizeof job;)
    ((void (*)(id, SEL, id))job.action->added)(job.target, job.action, job.argument);
  REQUIRE(false, "the run loop ended");
}

void standin_use_run_loop(void) {
  REQUIRE(pipe(jobs) == 0, "there is no pipe");
  sel_registerName("performSelectorOnMainThread:withObject:waitUntilDone:")->imp = perform_on_main_thread;
  sel_registerName("run")->imp = run;
}
