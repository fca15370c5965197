// SPDX-License-Identifier: Apache-2.0
#include "IO/Live/Aravis/Aravis.h"

#include <algorithm>
#include <atomic>

namespace itk::optics::io::aravis
{
namespace
{
class Stream final : public GenICamStream
{
public:
  explicit Stream(Owned<ArvCamera> camera)
    : m_Camera(std::move(camera))
  {
    const auto textOf = [&](auto getter) {
      const char * text = getter(m_Camera.get(), nullptr);
      return std::string(text ? text : "");
    };
    name = "the camera " + textOf(arv_camera_get_vendor_name) + ' ' + textOf(arv_camera_get_model_name);
    pixelFormat = textOf(arv_camera_get_pixel_format_as_string);
    Call(arv_camera_get_region, m_Camera.get(), nullptr, nullptr, &width, &height);
    const auto noteLoss = +[](ArvDevice *, Stream * self) { self->m_IsLost = true; };
    m_Handler = g_signal_connect(arv_camera_get_device(m_Camera.get()), "control-lost", G_CALLBACK(noteLoss), this);
  }
  Stream(const Stream &) = delete;
  Stream &
  operator=(const Stream &) = delete;

  ~Stream() override
  {
    if (m_Stream && !m_IsLost)
    {
      arv_camera_stop_acquisition(m_Camera.get(), nullptr);
    }
    g_signal_handler_disconnect(arv_camera_get_device(m_Camera.get()), m_Handler);
  }

  void
  Start() override
  {
    Call(arv_camera_set_acquisition_mode, m_Camera.get(), ARV_ACQUISITION_MODE_CONTINUOUS);
    // With Aravis's defaults, neither bus carries a fast camera's full rate.
    if (arv_camera_is_uv_device(m_Camera.get()))
    {
      arv_camera_uv_set_usb_mode(m_Camera.get(), ARV_UV_USB_MODE_ASYNC);
    }
    m_Stream.reset(Call(arv_camera_create_stream, m_Camera.get(), nullptr, nullptr));
    if (ARV_IS_GV_STREAM(m_Stream.get()))
    {
      g_object_set(m_Stream.get(), "socket-buffer", ARV_GV_STREAM_SOCKET_BUFFER_AUTO, nullptr);
    }
    // They only bridge a hitch of the thread that empties them.
    constexpr std::size_t allBytes = 500'000'000;
    const std::size_t     bytes = std::max(Call(arv_camera_get_payload, m_Camera.get()), 1U);
    for (std::size_t count = std::clamp<std::size_t>(allBytes / bytes, 4, 256); count > 0; --count)
    {
      arv_stream_push_buffer(m_Stream.get(), arv_buffer_new_allocate(bytes));
    }
    Call(arv_camera_start_acquisition, m_Camera.get());
  }

  std::optional<Payload>
  Take() override
  {
    if (m_Buffer)
    {
      arv_stream_push_buffer(m_Stream.get(), m_Buffer.release());
    }
    constexpr guint64 microseconds = 100'000;
    m_Buffer.reset(m_IsLost ? arv_stream_try_pop_buffer(m_Stream.get())
                            : arv_stream_timeout_pop_buffer(m_Stream.get(), microseconds));
    if (!m_Buffer)
    {
      RequireAnswer();
      return {};
    }
    m_Waits = 0;
    ArvBuffer * buffer = m_Buffer.get();
    Payload     payload;
    if (arv_buffer_get_status(buffer) == ARV_BUFFER_STATUS_SUCCESS && arv_buffer_get_n_parts(buffer) > 0 &&
        arv_buffer_get_image_width(buffer) == width && arv_buffer_get_image_height(buffer) == height)
    {
      gint padding = 0;
      arv_buffer_get_image_padding(buffer, &padding, nullptr);
      payload.pixels = static_cast<const std::uint8_t *>(arv_buffer_get_image_data(buffer, &payload.bytes));
      payload.rowPadding = padding;
      payload.id = arv_buffer_get_frame_id(buffer);
      payload.nanoseconds = arv_buffer_get_timestamp(buffer) > 0 ? arv_buffer_get_timestamp(buffer)
                                                                 : arv_buffer_get_system_timestamp(buffer);
    }
    return payload;
  }

private:
  /** A camera may wait for its trigger for ever, so silence proves nothing. */
  void
  RequireAnswer()
  {
    if (m_IsLost)
    {
      throw Error("it no longer answers");
    }
    if (constexpr int waitsInASecond = 10; ++m_Waits % waitsInASecond == 0)
    {
      Call(arv_camera_get_payload, m_Camera.get());
    }
  }

  std::atomic<bool> m_IsLost{};
  Owned<ArvCamera>  m_Camera;
  Owned<ArvStream>  m_Stream;
  Owned<ArvBuffer>  m_Buffer;
  gulong            m_Handler{};
  std::size_t       m_Waits{};
};

std::unique_ptr<GenICamStream>
OpenStream(const GenICamSettings & settings)
{
  Owned<ArvCamera> camera = FindCamera(settings.name);
  Configure(camera.get(), settings);
  return StreamOf(std::move(camera));
}
} // namespace

std::unique_ptr<GenICamStream>
StreamOf(Owned<ArvCamera> camera)
{
  return std::make_unique<Stream>(std::move(camera));
}

extern "C" __attribute__((visibility("default"))) const OpenGenICamFunction ITK_OPTICS_OPEN_GENICAM = OpenStream;
} // namespace itk::optics::io::aravis
