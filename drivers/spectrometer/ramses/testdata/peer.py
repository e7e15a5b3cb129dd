"""Serve a RAMSES's registers through pymodbus 3.0's RTU framer and data store.

Arguments are the exposure in ms and then the counts. Each line of input is a
request in hex, and is answered by one line of hex.
"""

import sys

from pymodbus.datastore import ModbusSequentialDataBlock, ModbusSlaveContext
from pymodbus.factory import ServerDecoder
from pymodbus.framer.rtu_framer import ModbusRtuFramer
from pymodbus.pdu import ModbusRequest

exposure, *counts = (int(word) for word in sys.argv[1:])
registers = ModbusSequentialDataBlock(0, [0] * 4000)
registers.setValues(10, [0x3835, 0x3935])
registers.setValues(107, [512])
store = ModbusSlaveContext(hr=registers, zero_mode=True)
framer = ModbusRtuFramer(ServerDecoder())


def answer(request: ModbusRequest) -> None:
    response = request.execute(store)
    response.unit_id = request.unit_id
    sys.stdout.write(framer.buildPacket(response).hex())
    # A measurement is made only if triggered with the exposure on automatic.
    if registers.getValues(1) == [0x0400] and registers.getValues(107) == [0]:
        registers.setValues(1, [0])
        registers.setValues(2005, [exposure])
        registers.setValues(3124, counts)


for line in sys.stdin:
    framer.processIncomingPacket(bytes.fromhex(line), answer, unit=1)
    print(flush=True)
