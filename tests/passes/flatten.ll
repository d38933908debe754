; The callee is inlined although it asks not to be, and the value that another thread may have
; changed is loaded again after the barrier.
; CHECK-LABEL: == kernel_exchange
; CHECK: @tile_static = external global i32
; CHECK-NOT: alloca
; CHECK: store i32 1, ptr @tile_static
; CHECK-NEXT: call void @__hcamp_barrier()
; CHECK-NEXT: load i32, ptr @tile_static
; CHECK-NOT: @wait
define void @kernel_exchange(ptr %result) {
  %shared = alloca i32
  call void @llvm.var.annotation.p0.p0(ptr %shared, ptr @mark, ptr null, i32 0, ptr null)
  store i32 1, ptr %shared
  call void @wait()
  %seen = load i32, ptr %shared
  store i32 %seen, ptr %result
  ret void
}

define void @wait() noinline optnone {
  call void @__hcamp_barrier()
  ret void
}

@mark = private constant [18 x i8] c"hcamp.tile_static\00"
declare void @__hcamp_barrier()
declare void @llvm.var.annotation.p0.p0(ptr, ptr, ptr, i32, ptr)
