; CHECK-LABEL: == kernel_first_thread
; CHECK: ret i32 1
define void @kernel_first_thread(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  %is_first = icmp eq i32 %x, 0
  br i1 %is_first, label %guarded, label %done
guarded:
  store i32 1, ptr %scratch
  br label %done
done:
  store i32 2, ptr %after
  ret void
}

; CHECK-LABEL: == kernel_stride
; CHECK: load i32, ptr %2
define void @kernel_stride(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  %stride = load i32, ptr %before
  %is_idle = icmp sge i32 %x, %stride
  br i1 %is_idle, label %done, label %guarded
guarded:
  store i32 1, ptr %scratch
  br label %done
done:
  ret void
}

; CHECK-LABEL: == kernel_effect_outside_guard
; CHECK-NEXT: no bound
define void @kernel_effect_outside_guard(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  %is_low = icmp slt i32 %x, 4
  br i1 %is_low, label %guarded, label %done
guarded:
  store i32 1, ptr %scratch
  br label %done
done:
  store i32 %x, ptr %scratch
  ret void
}

; CHECK-LABEL: == kernel_limit_in_tile_memory
; CHECK-NEXT: no bound
define void @kernel_limit_in_tile_memory(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  %limit = load i32, ptr %scratch
  %is_low = icmp slt i32 %x, %limit
  br i1 %is_low, label %guarded, label %done
guarded:
  store i32 1, ptr %scratch
  br label %done
done:
  ret void
}
