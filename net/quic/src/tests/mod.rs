mod address;
mod games;
mod in_virtual_time;
mod on_sockets;
mod stored;
