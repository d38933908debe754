; CHECK-LABEL: == kernel_accesses
; CHECK: load float, ptr %0
; CHECK: load <8 x float>
; CHECK: call <8 x float> @hcamp_tanhf_256
; CHECK-DAG: @llvm.masked.gather.v8f32
; CHECK-DAG: store <8 x float>
define void @kernel_accesses(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
  %shared = load float, ptr %block
  %index = sext i32 %x to i64
  %address = getelementptr float, ptr %scratch, i64 %index
  %own = load float, ptr %address
  %grown = call float @tanhf(float %own)
  %position = fptosi float %grown to i64
  %far_address = getelementptr float, ptr %block, i64 %position
  %far = load float, ptr %far_address
  %sum = fadd float %shared, %far
  store float %sum, ptr %address
  ret void
}

; The counter and the branch of a uniform loop stay scalar.
; CHECK-LABEL: == kernel_uniform_loop
; CHECK-NOT: x i1>
; CHECK-DAG: phi <8 x i32>
; CHECK-DAG: phi i32
; CHECK-NOT: x i1>
; CHECK: store <8 x i32>
define void @kernel_uniform_loop(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  br label %loop
loop:
  %counter = phi i32 [ 0, %entry ], [ %next, %loop ]
  %power = phi i32 [ 1, %entry ], [ %higher, %loop ]
  %higher = mul i32 %power, %x
  %next = add i32 %counter, 1
  %more = icmp slt i32 %next, %y
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ %higher, %loop ]
  %index = sext i32 %x to i64
  %address = getelementptr i32, ptr %scratch, i64 %index
  store i32 %result, ptr %address
  ret void
}

; A divergent block is skipped if no lane wants it, and unmasked if all do.
; CHECK-LABEL: == kernel_guard
; CHECK: switch i8
; CHECK-NEXT: i8 0, label
; CHECK-NEXT: i8 -1, label
; CHECK: store <8 x i32>
; CHECK: @llvm.masked.store.v8i32
define void @kernel_guard(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  %is_inside = icmp slt i32 %x, %y
  br i1 %is_inside, label %inside, label %done
inside:
  %index = sext i32 %x to i64
  %address = getelementptr i32, ptr %scratch, i64 %index
  store i32 7, ptr %address
  br label %done
done:
  ret void
}

; CHECK-LABEL: == kernel_counter
; CHECK: [[TOTAL:%.*]] = extractelement <1 x i32>
; CHECK: atomicrmw add ptr %0, i32 [[TOTAL]]
define void @kernel_counter(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
  atomicrmw add ptr %block, i32 %x monotonic
  ret void
}

declare float @tanhf(float) memory(none) nounwind willreturn

; A partner's element is one vector load and a permutation.
; Only a group that starts between two blocks gathers.
; CHECK-LABEL: == kernel_butterfly
; CHECK-NOT: gather
; CHECK: load <8 x i32>
; CHECK: @llvm.x86.avx2.permd
define void @kernel_butterfly(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
  %partner = xor i32 %x, %y
  %far_index = sext i32 %partner to i64
  %far_address = getelementptr i32, ptr %block, i64 %far_index
  %key = load i32, ptr %far_address
  %index = sext i32 %x to i64
  %address = getelementptr i32, ptr %scratch, i64 %index
  store i32 %key, ptr %address
  ret void
}

; A test of loaded data is hard to predict.
; CHECK-LABEL: == kernel_predicated
; CHECK-NOT: br i1
; CHECK: @llvm.masked.store
define void @kernel_predicated(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
  %index = sext i32 %x to i64
  %address = getelementptr i32, ptr %scratch, i64 %index
  %key = load i32, ptr %address
  %is_large = icmp sgt i32 %key, %y
  br i1 %is_large, label %write, label %done
write:
  store i32 %y, ptr %address
  br label %done
done:
  ret void
}

; The last store needs %row and %distance, though both versions of `outer` compute their own.
; CHECK-LABEL: == kernel_pattern_from_earlier_block
; CHECK: @llvm.x86.avx2.permd
define void @kernel_pattern_from_earlier_block(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
  %is_inside = icmp slt i32 %x, %y
  br i1 %is_inside, label %outer, label %done
outer:
  %index = sext i32 %x to i64
  %address = getelementptr i32, ptr %block, i64 %index
  %key = load i32, ptr %address
  %row = getelementptr i32, ptr %scratch, i32 %z
  %distance = add i32 %y, %z
  %partner = xor i32 %x, %distance
  %far_index = sext i32 %partner to i64
  %far_address = getelementptr i32, ptr %row, i64 %far_index
  %is_large = icmp sgt i32 %key, %y
  br i1 %is_large, label %inner, label %done
inner:
  store i32 %key, ptr %far_address
  br label %done
done:
  ret void
}
