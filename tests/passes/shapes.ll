; CHECK-LABEL: == kernel_arithmetic
define void @kernel_arithmetic(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
  ; CHECK-NEXT: row: uniform
  %row = mul nsw i32 %y, 100
  ; CHECK-NEXT: cell: stride 1
  %cell = add nsw i32 %row, %x
  ; CHECK-NEXT: mirrored: stride -1
  %mirrored = sub nsw i32 7, %cell
  ; CHECK-NEXT: wide: stride 1
  %wide = sext i32 %cell to i64
  ; CHECK-NEXT: address: stride 12
  %address = getelementptr [3 x float], ptr %block, i64 %wide
  ; CHECK-NEXT: loaded: varying
  %loaded = load float, ptr %address
  ; CHECK-NEXT: column: varying
  %column = mul nsw i32 %x, %y
  ; CHECK-NEXT: ticket: varying
  %ticket = atomicrmw add ptr %block, i32 1 monotonic
  ret void
}

; What is linear only piece by piece must be checked when the kernel runs.
; CHECK-LABEL: == kernel_pieces
define void @kernel_pieces(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
  ; CHECK-NEXT: wrapping: stride 1
  %wrapping = add i32 %x, -1
  ; CHECK-NEXT: extended: probably stride 1
  %extended = zext i32 %wrapping to i64
  ; CHECK-NEXT: remainder: probably stride 1
  %remainder = srem i32 %x, %y
  ; CHECK-NEXT: quotient: probably stride 0
  %quotient = sdiv i32 %x, %y
  ; CHECK-NEXT: clamped: probably stride 1
  %clamped = call i32 @llvm.smin.i32(i32 %x, i32 %y)
  ; CHECK-NEXT: floored: probably stride 1
  %floored = call i32 @llvm.usub.sat.i32(i32 %x, i32 1)
  ; CHECK-NEXT: warp: probably stride 0
  %warp = and i32 %x, 224
  ; CHECK-NEXT: is_past: varying
  %is_past = icmp sge i32 %x, %y
  ; CHECK-NEXT: jump: probably stride 0
  %jump = select i1 %is_past, i32 %y, i32 0
  ; CHECK-NEXT: parity: varying
  %parity = and i32 %x, 1
  ret void
}

; CHECK-LABEL: == kernel_branches
define void @kernel_branches(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  %is_low = icmp slt i32 %x, 5
  br i1 %is_low, label %loop.before, label %join
loop.before:
  br label %loop
loop:
  ; A uniform loop stays uniform below a divergent branch.
  ; CHECK: counter: uniform
  %counter = phi i32 [ 0, %loop.before ], [ %next, %loop ]
  %next = add i32 %counter, 1
  %more = icmp slt i32 %next, %y
  br i1 %more, label %loop, label %loop.after
loop.after:
  ; CHECK: trips: uniform
  %trips = phi i32 [ %next, %loop ]
  br label %join
join:
  ; CHECK: chosen: varying
  %chosen = phi i32 [ 1, %entry ], [ 2, %loop.after ]
  ret void
}

; CHECK-LABEL: == kernel_divergent_exit
define void @kernel_divergent_exit(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  br label %loop
loop:
  ; CHECK: counter: uniform
  %counter = phi i32 [ 0, %entry ], [ %next, %loop ]
  ; CHECK: position: stride 1
  %position = phi i32 [ %x, %entry ], [ %further, %loop ]
  %next = add i32 %counter, 1
  %further = add nsw i32 %position, 256
  %more = icmp slt i32 %further, %y
  br i1 %more, label %loop, label %done
done:
  ; CHECK: trips: varying
  %trips = phi i32 [ %next, %loop ]
  ret void
}

declare i32 @llvm.smin.i32(i32, i32)
