; CHECK-LABEL: == kernel_flat_index
define void @kernel_flat_index(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active, i32 %row_slots, i32 %path, i32 %run_start) {
  %width = load i32, ptr %block
  %row = sdiv i32 %x, %width
  %column = srem i32 %x, %width
  %is_first = icmp eq i32 %column, 0
  ; CHECK: is_other: uniform
  %is_other = xor i1 %is_first, true
  %left = add nsw i32 %column, -1
  %wrapped = select i1 %is_first, i32 %width, i32 %left
  %wide = sext i32 %wrapped to i64
  ; CHECK: element: stride 4
  %element = getelementptr [64 x float], ptr %scratch, i32 %row, i64 %wide
  store i1 %is_other, ptr %element
  ret void
}

; CHECK-LABEL: == kernel_window
define void @kernel_window(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active, i32 %row_slots, i32 %path, i32 %run_start) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = add nsw i32 %x, %k
  ; CHECK: is_outside: uniform
  %either = or i32 %index, %y
  %is_outside = icmp slt i32 %either, 0
  %clamped = call i32 @llvm.smin.i32(i32 %tile_x, i32 %index)
  %wide = sext i32 %clamped to i64
  ; CHECK: element: stride 4
  %element = getelementptr i32, ptr %scratch, i64 %wide
  store i1 %is_outside, ptr %element
  ; A limit that the loop may change is not known in advance.
  %limit = load i32, ptr %scratch
  ; CHECK: limited: probably stride 1
  %limited = call i32 @llvm.smin.i32(i32 %index, i32 %limit)
  %other = getelementptr i32, ptr %scratch, i32 %limited
  store i32 0, ptr %other
  %next = add nsw i32 %k, 1
  %more = icmp slt i32 %next, %tile_y
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: == kernel_clamped_window
define void @kernel_clamped_window(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active, i32 %row_slots, i32 %path, i32 %run_start) {
entry:
  %left = sub nsw i32 %x, %tile_x
  %first = call i32 @llvm.smax.i32(i32 %left, i32 0)
  %right = add nsw i32 %x, %tile_x
  %last = call i32 @llvm.smin.i32(i32 %right, i32 %tile_y)
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %i, %last
  br i1 %more, label %loop, label %done
done:
  ; CHECK: final: stride 1
  %final = phi i32 [ %i, %loop ]
  ret void
}
