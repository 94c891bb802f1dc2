# A DOS program that reports the mouse's motion between a left click and a right click, as a game would read it.

        .code16
        .set DOS, 0x21
        .set MOUSE, 0x33

        xor %ax, %ax                    # Reset the driver.
        int $MOUSE
        mov $ready, %dx
        call print
        mov $1, %si
        call await_buttons
        mov $0x0b, %ax                  # Reading the motion counters clears them.
        int $MOUSE
        mov $aim, %dx
        call print
        mov $2, %si
        call await_buttons
        mov $0x0b, %ax
        int $MOUSE
        push %dx
        mov $left, %dx
        mov $right, %bx
        call print_by_sign
        pop %cx
        mov $up, %dx
        mov $down, %bx
        call print_by_sign
        mov $0x4c00, %ax                # Exit.
        int $DOS

# Polls until just the buttons in %si are down.
await_buttons:
        mov $3, %ax
        int $MOUSE
        cmp %si, %bx
        jne await_buttons
        ret

# Prints the text at %dx if %cx is negative, and that at %bx if it is positive.
print_by_sign:
        test %cx, %cx
        jz 1f
        js print
        mov %bx, %dx
print:  mov $9, %ah
        int $DOS
1:      ret

ready:  .ascii "Click to start\r\n$"
aim:    .ascii "Take aim\r\n$"
left:   .ascii "left $"
right:  .ascii "right $"
up:     .ascii "up$"
down:   .ascii "down$"
