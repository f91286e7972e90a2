// The board's side of the protocol in firmware_bridge/README.md: report samples, obey commands, light lamps.
#include <avr/io.h>

#include "frames.h"
#include "inbox.h"
#include "samples.h"

#if !defined(__AVR_ATmega328P__) || F_CPU != TICKS_PER_US * 1000000UL
#error "This firmware is for an ATmega328P at 16 MHz. Choose the Uno or the Nano as the board."
#endif

#define VERSION 2
#define FULL_REPORT 12
#define REPORT_TICKS MS(2)
#define HELLO_TICKS MS(100)
#define HOST_SILENT_TICKS MS(500)
#define LAMP_PINS_C 0x3F  // A0 to A5
#define LAMP_PINS_D 0x0C  // D2 and D3

static struct {
    char name[8];
    uint8_t version, ticks_per_us;
    uint16_t session;
} hello = {"RATSCREW", VERSION, TICKS_PER_US, 0};

static struct {
    char kind;
    uint32_t now;
    uint16_t first, oldest;
    sample_t samples[FULL_REPORT];
} report = {.kind = 'S'};

static uint16_t session, unsent_sample;
static uint32_t hello_ticks, lamps_ticks;

static void show(uint8_t lamps) {
    PORTC = lamps & LAMP_PINS_C;
    PORTD = (PORTD & ~LAMP_PINS_D) | (lamps >> 4 & LAMP_PINS_D);
}

static void obey(command_t command, uint32_t now) {
    if (command.kind == 'L') {
        show(command.value);
        lamps_ticks = now;
    } else if (command.kind == 'A') {
        unsent_sample = command.value;
    } else if (command.kind == 'B' && command.value != session) {
        session = command.value;
        samples_restart(now);
        unsent_sample = 0;
    }
}

static void send_hello(uint32_t now) {
    hello.session = session;
    hello_ticks = now;
    frames_send(&hello, sizeof hello);
}

static void send_report(uint32_t now) {
    uint16_t waiting = next_sample - unsent_sample;
    if (waiting > (uint16_t)(next_sample - oldest_sample)) unsent_sample = oldest_sample;
    report.now = now;
    report.first = unsent_sample;
    report.oldest = oldest_sample;
    sample_t *end = report.samples;
    while (unsent_sample != next_sample && end != report.samples + FULL_REPORT) {
        inbox_fill();
        *end++ = history[unsent_sample++ % HISTORY];
    }
    frames_send(&report, (char *)end - (char *)&report);
}

static bool report_is_due(uint32_t now) {
    return now - report.now >= REPORT_TICKS || (uint16_t)(next_sample - unsent_sample) >= FULL_REPORT;
}

int main(void) {
    DDRC = LAMP_PINS_C;
    DDRD = LAMP_PINS_D;
    samples_init();
    frames_init();
    for (;;) {
        uint32_t now = samples_take();
        command_t command;
        if (frames_receive(&command)) obey(command, now);
        if (!frames_flush()) continue;
        if (now - lamps_ticks >= HOST_SILENT_TICKS) show(0);
        if (hello.session != session || now - hello_ticks >= HELLO_TICKS)
            send_hello(now);
        else if (session && report_is_due(now))
            send_report(now);
    }
}
