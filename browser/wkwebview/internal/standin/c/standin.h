// What the hand-written runtime and the generated methods share.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// These have the names that Apple's table gives them.
typedef void *id, *ptr, *Class;
typedef const char *cstr;
typedef float f32;
typedef double f64;
typedef int32_t i32;
typedef int64_t i64;
typedef uint16_t u16;
typedef uint32_t u32, *out32;
typedef uint64_t u64;
typedef struct { double x, y; } CGPoint;
typedef struct { double width, height; } CGSize;
typedef struct { CGPoint origin; CGSize size; } CGRect;

// A selector is its own method: objc_msgSend jumps to imp, whatever the receiver.
typedef struct selector {
  cstr name;
  void *imp;
  // types is the encoding that a class's own implementation must give, and tell calls that one.
  cstr types;
  void (*tell)(struct selector *);
  void *added;
} *SEL;
extern struct selector selectors[];
extern cstr classes[];

typedef struct descriptor {
  unsigned long reserved, size;
  void (*copy)(void *, void *);
  void (*dispose)(void *);
  cstr signature;
} descriptor;

typedef struct block {
  void *isa;
  int32_t flags, reserved;
  void *invoke;
  descriptor *descriptor;
} *block;

// note adds a value to the transcript. give first makes one up.
void note(const void *value, size_t size);
void give(void *value, size_t size);
void note_text(cstr);
void give_bool(bool *);
void give_text(cstr *);

// keep copies a block, for standin_complete to pass to call.
void keep(block, cstr signature, void (*call)(block));
// on_stack makes a block that is good only until spoil.
struct block on_stack(void *invoke);
void spoil(block);
