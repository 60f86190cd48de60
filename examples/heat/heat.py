import numpy as np
import pyopencl as cl

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
program = cl.Program(context, """
    __kernel void cool(__global float *degrees, float room)
    {
        int i = get_global_id(0);
        degrees[i] = mix(degrees[i], room, 0.5f);
    }
""").build()

degrees = np.linspace(20.0, 100.0, 9)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=degrees)
program.cool(queue, degrees.shape, None, buffer, np.float32(20.0))
cl.enqueue_copy(queue, degrees, buffer)
print(degrees)
