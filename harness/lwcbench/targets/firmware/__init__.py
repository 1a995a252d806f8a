"""The driver as firmware for a 32-bit microcontroller, be that emulated or on a board."""
