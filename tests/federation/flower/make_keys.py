"""Writes a certificate for 127.0.0.1 with its authority, and keys for three SuperNodes, into the folder given."""

import ipaddress
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

folder = Path(sys.argv[1])
authority, server, *nodes = (ec.generate_private_key(ec.SECP384R1()) for _ in range(5))


def certificate(name, key, *extensions):
    def named(text):
        return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, text)])

    now, day = datetime.now(UTC), timedelta(days=1)
    builder = x509.CertificateBuilder(
        named("test authority"), named(name), key.public_key(), x509.random_serial_number(), now - day, now + day
    )
    builder = builder.add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
    builder = builder.add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(authority.public_key()), False)
    for extension in extensions:
        builder = builder.add_extension(extension, True)
    return builder.sign(authority, hashes.SHA384()).public_bytes(Encoding.PEM)


signs_certificates = x509.KeyUsage(*[False] * 5, True, True, False, False)
loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
files = {
    "authority.pem": certificate("test authority", authority, x509.BasicConstraints(True, 0), signs_certificates),
    "cert.pem": certificate("test server", server, loopback),
    "key.pem": server.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()),
}
for index, key in enumerate(nodes):
    files[f"node-{index}"] = key.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption())
    files[f"node-{index}.pub"] = key.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH)
for name, contents in files.items():
    (folder / name).write_bytes(contents)
