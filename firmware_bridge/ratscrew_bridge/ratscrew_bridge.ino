// Ratscrew's buttons and lamps, on an Uno or a Nano (ATmega328P, 16 MHz). Choose the board and upload.
//
// The firmware is the plain C in the other tabs; start at main.c. It has its own main() and no setup() or
// loop(), because the interrupts of the Arduino core would delay a stamp. docs/buttons.md has the wiring.
