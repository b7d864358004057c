mod address;
mod authority;
mod games;
mod in_virtual_time;
mod limits;
mod on_sockets;
mod staying_in;
mod stored;
